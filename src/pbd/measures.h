// What the constraints of meshes hold at its value at rest: a length, an angle or a volume. Each is
// a function of the spans from its first corner to the others.
#ifndef PBD_MEASURES_H
#define PBD_MEASURES_H

#include "src/math/lanes_angle.h"
#include "src/math/tensor.h"

typedef enum { PBD_EDGES, PBD_HINGES, PBD_VOLUMES } pbd_kind;

enum { MOST_PBD_CORNERS = 4 };

INLINED int pbd_corners(pbd_kind kind)
{
    return kind == PBD_EDGES ? 2 : 4;
}

// A vector for each corner. Among spans the first is unused.
typedef struct {
    triple of[MOST_PBD_CORNERS];
} corner_vectors;

// The gradient is zero where it does not exist: on an edge with no length, and for the wing of a
// hinge that has no area.
typedef struct {
    lanes value, cosine; // a hinge's are its sine and cosine, times one factor
    corner_vectors gradient;

    // What the adjoint reuses.
    lanes inverse;     // 1 / l for an edge, and 1 / l^2 for a hinge's axis
    lanes length;      // l of a hinge's axis
    triple normals[2]; // n of a hinge's wings
    lanes scales[2];   // l / |n|^2
    lanes feet[2];     // of the wings' tips on the axis, as shares of it
} pbd_measure;

INLINED void measure_edge(const corner_vectors *spans, pbd_measure *m)
{
    m->value = lanes_root(triple_dot(spans->of[1], spans->of[1]));
    m->cosine = LANES_ZERO;
    m->inverse = lanes_inverse_or_zero(m->value);
    m->gradient.of[1] = triple_scale(m->inverse, spans->of[1]);
}

// With the axis e and the tips a and b, the normals e x a and b x e are equal where it is flat, and
//   angle = atan2(l b . n_a, n_a . n_b),  d angle / da = l n_a / |n_a|^2.
INLINED void measure_hinge(const corner_vectors *spans, pbd_measure *m)
{
    const triple axis = spans->of[1], *tips = spans->of + 2;
    const lanes square = triple_dot(axis, axis), length = lanes_root(square);
    m->length = length, m->inverse = lanes_inverse_or_zero(square);
    m->normals[0] = triple_cross(axis, tips[0]);
    m->normals[1] = triple_cross(tips[1], axis);
    m->value = length * triple_dot(tips[1], m->normals[0]);
    m->cosine = triple_dot(m->normals[0], m->normals[1]);
    triple *gradient = m->gradient.of;
    for (int w = 0; w < 2; w++) {
        m->scales[w] = length * lanes_inverse_or_zero(triple_dot(m->normals[w], m->normals[w]));
        m->feet[w] = m->inverse * triple_dot(tips[w], axis);
        gradient[2 + w] = triple_scale(m->scales[w], m->normals[w]);
    }
    gradient[1] =
        triple_scale_add(-m->feet[0], gradient[2], triple_scale(-m->feet[1], gradient[3]));
}

// Six times the signed volume, so a tetrahedron that is inverted is pushed back.
INLINED void measure_volume(const corner_vectors *spans, pbd_measure *m)
{
    const triple *e = spans->of + 1;
    for (int k = 0; k < 3; k++) m->gradient.of[1 + k] = triple_cross(e[NEXT(k)], e[LAST(k)]);
    m->value = triple_dot(e[0], m->gradient.of[1]);
    m->cosine = LANES_ZERO;
}

// Gives the first corner minus the sum of the others.
INLINED void balance_corners(pbd_kind kind, corner_vectors *vectors)
{
    const triple *of = vectors->of;
    vectors->of[0] =
        triple_negate(kind == PBD_EDGES ? of[1] : triple_add(triple_add(of[1], of[2]), of[3]));
}

INLINED void pbd_measure_spans(pbd_kind kind, const corner_vectors *spans, pbd_measure *m)
{
    if (kind == PBD_EDGES) measure_edge(spans, m);
    if (kind == PBD_HINGES) measure_hinge(spans, m);
    if (kind == PBD_VOLUMES) measure_volume(spans, m);
    balance_corners(kind, &m->gradient);
}

INLINED lanes pbd_measure_value(pbd_kind kind, lanes value, lanes cosine)
{
    return kind == PBD_HINGES ? lanes_angle(value, cosine) : value;
}

#endif
