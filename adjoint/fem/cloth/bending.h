#ifndef ADJOINT_FEM_CLOTH_BENDING_H
#define ADJOINT_FEM_CLOTH_BENDING_H

#include "src/fem/cloth/bending.h"

typedef struct {
    tensor stiffness;
    triple rest_angles;
} bending_cotangents;

// A leaf's part of hinge_pull, whose cotangents are z. It adds the moment times the second
// derivative of the angle along z (src/fem/cloth/hessian.c has the formula, where the last term is
// made symmetric; the two leaves' sum is so anyway), and returns the leaf's turn along z.
STAGE lanes leaf_adjoint(const hinge *h, const hinge_leaf *leaf, int i, int apex, lanes moment,
                         const patch *z, patch *x_bar)
{
    const triple slide = triple_subtract(z->at[LAST(i)], z->at[NEXT(i)]);
    const triple lift =
        triple_scale_add(-leaf->along, slide, triple_subtract(z->at[apex], z->at[NEXT(i)]));
    const triple height = leaf_height(h, leaf);
    const lanes turn = triple_dot(leaf->slope, lift);
    const lanes upright = -moment * leaf->steepness, level = -moment * h->inverse_square;

    triple lift_bar = triple_scale(upright * turn, height);
    lift_bar = triple_scale_add(upright * triple_dot(height, lift), leaf->slope, lift_bar);
    lift_bar = triple_scale_add(level * triple_dot(leaf->slope, slide), h->edge, lift_bar);
    leaf_push(leaf, i, apex, lift_bar, x_bar);
    const lanes twist = level * (triple_dot(h->edge, lift) + triple_dot(height, slide));
    x_bar->at[LAST(i)] = triple_scale_add(twist, leaf->slope, x_bar->at[LAST(i)]);
    x_bar->at[NEXT(i)] = triple_scale_add(-twist, leaf->slope, x_bar->at[NEXT(i)]);
    return turn;
}

// Of bending_pull. Returns the moments' cotangents.
INLINED triple bending_pull_adjoint(const bending_pose *pose, triple moments, const patch *z,
                                    patch *x_bar)
{
    triple moments_bar;
    UNROLLED for (int i = 0; i < 3; i++)
    {
        const hinge *h = &pose->hinges[i];
        moments_bar.at[i] = leaf_adjoint(h, &h->own, i, i, moments.at[i], z, x_bar) +
                            leaf_adjoint(h, &h->wing, i, TRIANGLE + i, moments.at[i], z, x_bar);
    }
    return moments_bar;
}

// Of a pose's angles. `bar` may be NULL.
STAGE void angles_adjoint(const bending_pose *pose, triple angles_bar, patch *x_bar,
                          bending_cotangents *bar)
{
    bending_pull(pose, angles_bar, x_bar);
    if (!bar) return;
    for (int i = 0; i < 3; i++)
        bar->rest_angles.at[i] -= lanes_where(pose->hinges[i].is_taut, angles_bar.at[i]);
}

// Of a^T K b.
STAGE void stiffness_adjoint(triple a, triple b, bending_cotangents *bar)
{
    if (!bar) return;
    for (int i = 0; i < 3; i++)
        bar->stiffness.rows[i] = triple_scale_add(a.at[i], b, bar->stiffness.rows[i]);
}

#endif
