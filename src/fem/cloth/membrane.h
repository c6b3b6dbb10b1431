// Stretch and shear. With f1 and f2 the images of unit vectors along the warp and the weft, and
// e = |f| - 1 for each, a unit of rest volume stores
//   psi = (E / 2) sum of (e^2 + r max(e, 0)^3) + (mu / 2) (f1 . f2)^2.
// It depends on the strain g = F^T F - 1 = P^T (C - C0) P alone, where C is the metric.
#ifndef FEM_CLOTH_MEMBRANE_H
#define FEM_CLOTH_MEMBRANE_H

#include "src/fem/cloth/patch.h"

// A thread that is squeezed to less of its length than this has no direction, and so no force.
#define LEAST_STRETCH 1e-3

// The same struct holds the cotangents.
typedef struct {
    lanes slopes[2][2];   // P [1/m]: of the weights of corners 1 and 2, along the warp and the weft
    lanes stretch, shear; // V E and V mu [J]
    lanes limiting;       // r
    lanes beta;           // [s] also for bending
} membrane_constants;

// Q^T A Q, where Q has the rows (a, b) and (c, d).
INLINED symmetric_pair pair_transform(symmetric_pair m, lanes a, lanes b, lanes c, lanes d)
{
    const lanes upper = lanes_multiply_add(m.first, a, m.mixed * c);
    const lanes lower = lanes_multiply_add(m.mixed, a, m.second * c);
    const lanes second = lanes_multiply_add(b, lanes_multiply_add(m.first, b, m.mixed * d),
                                            d * lanes_multiply_add(m.mixed, b, m.second * d));
    return (symmetric_pair){lanes_multiply_add(a, upper, c * lower),
                            lanes_multiply_add(b, upper, d * lower), second};
}

// P^T A P
INLINED symmetric_pair along_threads(const membrane_constants *own, symmetric_pair a)
{
    const lanes(*p)[2] = own->slopes;
    return pair_transform(a, p[0][0], p[0][1], p[1][0], p[1][1]);
}

// P A P^T
INLINED symmetric_pair along_edges(const membrane_constants *own, symmetric_pair a)
{
    const lanes(*p)[2] = own->slopes;
    return pair_transform(a, p[0][0], p[1][0], p[0][1], p[1][1]);
}

// Adds [a b] T to corners 1 and 2, where a and b are the edges' vectors.
STAGE void membrane_pull(symmetric_pair t, const patch *edges, patch *forces)
{
    const triple a = edges->at[1], b = edges->at[2];
    forces->at[1] = triple_scale_add(t.first, a, triple_scale_add(t.mixed, b, forces->at[1]));
    forces->at[2] = triple_scale_add(t.mixed, a, triple_scale_add(t.second, b, forces->at[2]));
}

// The warp or the weft, for V E = 1.
typedef struct {
    lanes strain, excess; // e, and max(e, 0)
    lanes inverse;        // 1 / |f|
    lanes stress;         // (e + 1.5 r max(e, 0)^2) / |f|
} thread_response;

INLINED thread_response thread_respond(lanes g, lanes limiting)
{
    const lanes least = lanes_splat(LEAST_STRETCH * LEAST_STRETCH - 1);
    const lanes kept = lanes_at_least(g, least), length = lanes_root(1 + kept);
    const lanes both = 1 / lanes_multiply_add(length, length, length);
    thread_response thread = {.strain = kept * length * both,
                              .inverse = lanes_where(g > least, (1 + length) * both)};
    thread.excess = lanes_at_least(thread.strain, LANES_ZERO);
    thread.stress = thread.inverse * lanes_multiply_add((real)1.5 * limiting * thread.excess,
                                                        thread.excess, thread.strain);
    return thread;
}

// Twice the energy.
INLINED lanes thread_work(const thread_response *thread, lanes limiting)
{
    return thread->strain * thread->strain +
           limiting * thread->excess * thread->excess * thread->excess;
}

// The derivative of the stress in g.
INLINED lanes thread_modulus(const thread_response *thread, lanes limiting)
{
    const lanes stiffening = 1 + limiting * thread->excess * (3 + (real)1.5 * thread->excess);
    return (real)0.5 * stiffening * thread->inverse * thread->inverse * thread->inverse;
}

typedef struct {
    symmetric_pair growth, recent_growth; // of the metric, since rest and since y
    symmetric_pair strain, change;        // g, and g(x) - g(y)
    thread_response warp, weft;
    symmetric_pair stress; // S [J], for which the potential changes by S : dg / 2
} membrane_response;

// The stress of the small-strain energy W at the strain g.
INLINED symmetric_pair linear_stress(const membrane_constants *own, lanes scale, symmetric_pair g)
{
    const lanes stretch = (real)0.5 * scale * own->stretch;
    return (symmetric_pair){stretch * g.first, scale * own->shear * g.mixed, stretch * g.second};
}

INLINED symmetric_pair pair_add(symmetric_pair a, symmetric_pair b)
{
    return (symmetric_pair){a.first + b.first, a.mixed + b.mixed, a.second + b.second};
}

// A : B
INLINED lanes pair_dot(symmetric_pair a, symmetric_pair b)
{
    return a.first * b.first + 2 * a.mixed * b.mixed + a.second * b.second;
}

// `drag` is beta / h. Without damping `before` is NULL.
STAGE void membrane_respond(const membrane_constants *own, const patch_metric *rest,
                            const patch_metric *now, const patch_metric *before, lanes drag,
                            membrane_response *membrane)
{
    membrane->growth = metric_change(now, rest);
    membrane->strain = along_threads(own, membrane->growth);
    membrane->warp = thread_respond(membrane->strain.first, own->limiting);
    membrane->weft = thread_respond(membrane->strain.second, own->limiting);
    membrane->stress =
        (symmetric_pair){own->stretch * membrane->warp.stress, own->shear * membrane->strain.mixed,
                         own->stretch * membrane->weft.stress};
    membrane->change = (symmetric_pair){0};
    if (!before) return;
    membrane->recent_growth = metric_change(now, before);
    membrane->change = along_threads(own, membrane->recent_growth);
    membrane->stress = pair_add(membrane->stress, linear_stress(own, drag, membrane->change));
}

// [J]
STAGE lanes membrane_potential(const membrane_constants *own, const membrane_response *membrane,
                               lanes drag)
{
    const lanes threads =
        thread_work(&membrane->warp, own->limiting) + thread_work(&membrane->weft, own->limiting);
    const lanes viscous = pair_dot(linear_stress(own, drag, membrane->change), membrane->change);
    return (real)0.5 * (own->stretch * threads + (real)0.5 * viscous +
                        own->shear * membrane->strain.mixed * membrane->strain.mixed);
}

// Each entry of the elastic stress depends on the like entry of the strain alone, at these rates.
INLINED symmetric_pair membrane_moduli(const membrane_constants *own,
                                       const membrane_response *membrane)
{
    return (symmetric_pair){own->stretch * thread_modulus(&membrane->warp, own->limiting),
                            own->shear,
                            own->stretch * thread_modulus(&membrane->weft, own->limiting)};
}

#endif
