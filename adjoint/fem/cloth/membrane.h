#ifndef ADJOINT_FEM_CLOTH_MEMBRANE_H
#define ADJOINT_FEM_CLOTH_MEMBRANE_H

#include "src/fem/cloth/membrane.h"

// The cotangent of a symmetric matrix A is kept as the R for which the loss changes by R : dA / 2.
// That makes it a stress, which along_edges and membrane_pull take to the corners.
typedef struct {
    membrane_constants constants;
    symmetric_pair metric; // at rest
} membrane_cotangents;

INLINED symmetric_pair pair_scale(lanes s, symmetric_pair a)
{
    return (symmetric_pair){s * a.first, s * a.mixed, s * a.second};
}

// P's share of R : (P^T A P) / 2 is A P R.
STAGE void slopes_adjoint(const membrane_constants *own, symmetric_pair a, symmetric_pair r,
                          membrane_constants *own_bar)
{
    lanes product[2][2];
    for (int edge = 0; edge < 2; edge++) {
        const lanes *p = own->slopes[edge];
        product[edge][0] = lanes_multiply_add(p[0], r.first, p[1] * r.mixed);
        product[edge][1] = lanes_multiply_add(p[0], r.mixed, p[1] * r.second);
    }
    for (int axis = 0; axis < 2; axis++) {
        own_bar->slopes[0][axis] += a.first * product[0][axis] + a.mixed * product[1][axis];
        own_bar->slopes[1][axis] += a.mixed * product[0][axis] + a.second * product[1][axis];
    }
}

// Of the strain since rest. `bar` may be NULL.
INLINED void strain_adjoint(const membrane_constants *own, const membrane_response *membrane,
                            symmetric_pair strain_bar, const patch *x, patch *x_bar,
                            membrane_cotangents *bar)
{
    const symmetric_pair growth_bar = along_edges(own, strain_bar);
    membrane_pull(growth_bar, x, x_bar);
    if (!bar) return;
    slopes_adjoint(own, membrane->growth, strain_bar, &bar->constants);
    bar->metric = pair_add(bar->metric, pair_scale(lanes_splat(-1), growth_bar));
}

// Of the elastic pulls, whose cotangents are z. The loss is S : w / 2, where w is the change in
// the strain when the corners move by z, which is returned.
STAGE symmetric_pair membrane_adjoint(const membrane_constants *own,
                                      const membrane_response *membrane, const patch *x,
                                      const patch *z, patch *x_bar, membrane_cotangents *bar)
{
    const symmetric_pair motion = {2 * triple_dot(z->at[1], x->at[1]),
                                   triple_dot(z->at[1], x->at[2]) + triple_dot(z->at[2], x->at[1]),
                                   2 * triple_dot(z->at[2], x->at[2])};
    const symmetric_pair w = along_threads(own, motion), moduli = membrane_moduli(own, membrane);
    const symmetric_pair strain_bar = {moduli.first * w.first, moduli.mixed * w.mixed,
                                       moduli.second * w.second};
    membrane_pull(along_edges(own, membrane->stress), z, x_bar);
    strain_adjoint(own, membrane, strain_bar, x, x_bar, bar);
    if (!bar) return w;

    const thread_response *warp = &membrane->warp, *weft = &membrane->weft;
    slopes_adjoint(own, motion, membrane->stress, &bar->constants);
    bar->constants.stretch += (real)0.5 * (w.first * warp->stress + w.second * weft->stress);
    bar->constants.shear += w.mixed * membrane->strain.mixed;
    bar->constants.limiting += (real)0.75 * own->stretch *
                               (w.first * warp->excess * warp->excess * warp->inverse +
                                w.second * weft->excess * weft->excess * weft->inverse);
    return w;
}

// The rest of it for the damping's stress. `rate` is 1 / h.
STAGE void membrane_damping_adjoint(const membrane_constants *own,
                                    const membrane_response *membrane, real rate, symmetric_pair w,
                                    const patch *x, const patch *y, patch *x_bar, patch *y_bar,
                                    membrane_cotangents *bar)
{
    const lanes drag = rate * own->beta;
    const symmetric_pair change_bar = linear_stress(own, drag, w);
    const symmetric_pair growth_bar = along_edges(own, change_bar);
    membrane_pull(growth_bar, x, x_bar);
    membrane_pull(pair_scale(lanes_splat(-1), growth_bar), y, y_bar);
    if (!bar) return;

    const symmetric_pair change = membrane->change;
    const lanes threads = (real)0.25 * (w.first * change.first + w.second * change.second);
    const lanes shear = w.mixed * change.mixed;
    slopes_adjoint(own, membrane->recent_growth, change_bar, &bar->constants);
    bar->constants.stretch += drag * threads;
    bar->constants.shear += drag * shear;
    bar->constants.beta += rate * (own->stretch * threads + own->shear * shear);
}

// Without damping.
INLINED void membrane_potential_adjoint(const membrane_constants *own,
                                        const membrane_response *membrane, lanes potential_bar,
                                        const patch *x, patch *x_bar, membrane_cotangents *bar)
{
    strain_adjoint(own, membrane, pair_scale(potential_bar, membrane->stress), x, x_bar, bar);
    if (!bar) return;
    const lanes half = (real)0.5 * potential_bar;
    const lanes warp = membrane->warp.excess, weft = membrane->weft.excess;
    bar->constants.stretch += half * (thread_work(&membrane->warp, own->limiting) +
                                      thread_work(&membrane->weft, own->limiting));
    bar->constants.shear += half * membrane->strain.mixed * membrane->strain.mixed;
    bar->constants.limiting += half * own->stretch * (warp * warp * warp + weft * weft * weft);
}

#endif
