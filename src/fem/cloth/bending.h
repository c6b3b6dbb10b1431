// Bending. The hinges on a triangle's three edges, turned by d_i from their rest angles, change its
// curvature by the sum of d_i l_i / (A + A_i) t_i t_i^T, where t_i is across the edge and A_i is
// the wing's area. It stores B A / 2 times the square of that, which is d^T K d / 2.
//
// Each triangle measures its hinges in its own sense, so its neighbours' windings do not matter.
#ifndef FEM_CLOTH_BENDING_H
#define FEM_CLOTH_BENDING_H

#include "src/fem/cloth/patch.h"
#include "src/math/lanes_angle.h"

// A triangle that is left with less of its area than this has no normal, and its hinges go slack.
#define LEAST_AREA 1e-6

typedef struct {
    tensor stiffness;      // K [J]
    triple cosines, sines; // of the rest angles, each pair times some number near 1
    lanes least_square;    // [m^4] of the normals that are long enough
} bending_constants;

// One of the two triangles at a hinge.
typedef struct {
    triple reach;    // [m] from the edge's start to the apex
    lanes along;     // the foot of the apex on the edge, from 0 to 1
    lanes steepness; // [1/m^2] the inverse square of the apex's height
    triple slope;    // [1/m] of the angle, in the apex
} hinge_leaf;

typedef struct {
    triple edge;
    lanes inverse_square; // of the edge's length
    hinge_leaf own, wing;
    lanes cosine, sine; // times the lengths of both normals
    lane_mask is_taut;
    lanes angle; // less that at rest, within pi
} hinge;

typedef struct {
    triple normal;
    lanes inverse_square; // zero if the triangle has collapsed
} patch_normal;

INLINED patch_normal patch_normal_of(const bending_constants *own, const patch *x)
{
    const triple normal = triple_cross(x->at[1], x->at[2]);
    const lanes square = triple_dot(normal, normal);
    return (patch_normal){normal, lanes_where(square > own->least_square, 1 / square)};
}

// The normal is edge x reach, and `inverse_square` is that of its length.
INLINED void leaf_finish(hinge_leaf *leaf, const hinge *h, triple normal, lanes inverse_square,
                         lanes length)
{
    const lanes scale = lanes_where(h->is_taut, length * inverse_square);
    leaf->along = triple_dot(leaf->reach, h->edge) * h->inverse_square;
    leaf->steepness = length * scale;
    leaf->slope = triple_scale(scale, normal);
}

// The hinge that faces corner i. It starts at the next corner, and ends at the last.
STAGE void hinge_measure(const bending_constants *own, const patch *x, const patch_normal *normal,
                         int i, hinge *h)
{
    h->edge = triple_subtract(x->at[LAST(i)], x->at[NEXT(i)]);
    h->own.reach = triple_subtract(x->at[i], x->at[NEXT(i)]);
    h->wing.reach = triple_subtract(x->at[TRIANGLE + i], x->at[NEXT(i)]);
    const triple wing_normal = triple_cross(h->edge, h->wing.reach);
    const lanes square = triple_dot(h->edge, h->edge), length = lanes_root(square);
    const lanes wing_square = triple_dot(wing_normal, wing_normal);
    h->cosine = -triple_dot(normal->normal, wing_normal);
    h->sine = -length * triple_dot(normal->normal, h->wing.reach);
    h->is_taut = (wing_square > own->least_square) & (normal->inverse_square > 0);
    h->inverse_square = lanes_where(h->is_taut, 1 / square);
    leaf_finish(&h->own, h, normal->normal, normal->inverse_square, -length);
    leaf_finish(&h->wing, h, wing_normal, 1 / wing_square, length);
}

typedef struct {
    hinge hinges[3];
} bending_pose;

// The three angles are found side by side, since each is a long chain. Their products are not
// fused, so that they are exactly zero at rest.
STAGE void bending_pose_at(const bending_constants *own, const patch *x, bending_pose *pose)
{
    const patch_normal normal = patch_normal_of(own, x);
    UNROLLED for (int i = 0; i < 3; i++) hinge_measure(own, x, &normal, i, &pose->hinges[i]);
    UNROLLED for (int i = 0; i < 3; i++)
    {
        hinge *h = &pose->hinges[i];
        const lanes cosine = own->cosines.at[i], sine = own->sines.at[i];
        h->angle = lanes_where(h->is_taut, lanes_angle(h->sine * cosine - h->cosine * sine,
                                                       h->cosine * cosine + h->sine * sine));
    }
}

INLINED triple bending_angles(const bending_pose *pose)
{
    return (triple){{pose->hinges[0].angle, pose->hinges[1].angle, pose->hinges[2].angle}};
}

// Adds a force at a leaf's apex, and its reaction at the apex's foot on hinge i.
INLINED void leaf_push(const hinge_leaf *leaf, int i, int apex, triple force, patch *forces)
{
    forces->at[apex] = triple_add(forces->at[apex], force);
    forces->at[LAST(i)] = triple_scale_add(-leaf->along, force, forces->at[LAST(i)]);
    forces->at[NEXT(i)] = triple_scale_add(leaf->along - 1, force, forces->at[NEXT(i)]);
}

// Adds the moment times the gradient of hinge i's angle.
STAGE void hinge_pull(const hinge *h, int i, lanes moment, patch *forces)
{
    leaf_push(&h->own, i, i, triple_scale(moment, h->own.slope), forces);
    leaf_push(&h->wing, i, TRIANGLE + i, triple_scale(moment, h->wing.slope), forces);
}

INLINED void bending_pull(const bending_pose *pose, triple moments, patch *forces)
{
    UNROLLED for (int i = 0; i < 3; i++) hinge_pull(&pose->hinges[i], i, moments.at[i], forces);
}

// [m] from the foot of a leaf's apex to the apex.
INLINED triple leaf_height(const hinge *h, const hinge_leaf *leaf)
{
    return triple_scale_add(-leaf->along, h->edge, leaf->reach);
}

typedef struct {
    triple angles, changes; // since rest, and since y
    triple moments;         // [J] with the damping
} bending_response;

// `drag` is beta / h. Without damping `before` is NULL.
//
// Where an angle wraps, the products of K make the energy jump, and Newton's method would stop at
// that step. So an implicit substep `follows` each angle on from where it was.
STAGE bending_response bending_respond(const bending_constants *own, const bending_pose *now,
                                       const bending_pose *before, lanes drag, bool follows)
{
    bending_response bending;
    bending.angles = bending_angles(now);
    bending.changes = (triple){0};
    triple sum = bending.angles;
    if (before) {
        for (int i = 0; i < 3; i++) {
            const lanes change = sum.at[i] - before->hinges[i].angle;
            bending.changes.at[i] = lanes_wrap_angle(change);
            if (follows) bending.angles.at[i] += bending.changes.at[i] - change;
        }
        sum = triple_scale_add(drag, bending.changes, bending.angles);
    }
    bending.moments = tensor_apply(&own->stiffness, sum);
    return bending;
}

// [J]
STAGE lanes bending_potential(const bending_constants *own, const bending_response *bending,
                              lanes drag)
{
    const triple angles = bending->angles, changes = bending->changes;
    return (real)0.5 * (triple_dot(angles, tensor_apply(&own->stiffness, angles)) +
                        drag * triple_dot(changes, tensor_apply(&own->stiffness, changes)));
}

#endif
