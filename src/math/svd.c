// Of the three eigenvalues of F^T F, one of the outer two is at least half of their range away from
// both others. Its vector is well determined, and comes in closed form. One plane rotation about it
// finds the other two, however close they are. U then follows from F V.
#include "src/math/svd.h"

// The deviator of F^T F, scaled so that its eigenvalues are the roots of x^3 - 3 x = 2 r.
typedef struct {
    triple diagonal, opposite; // the entry opposite i joins the two other axes
    lanes r;
} deviator;

INLINED void find_deviator(const tensor *f, deviator *b)
{
    triple squares;
    for (int i = 0; i < 3; i++) {
        squares.at[i] = triple_dot(tensor_column(f, i), tensor_column(f, i));
        b->opposite.at[i] = triple_dot(tensor_column(f, NEXT(i)), tensor_column(f, LAST(i)));
    }
    // From differences, so that the trace is zero even where they are all round-off.
    const lanes first = (squares.at[0] - squares.at[2]) * (real)(1. / 3);
    const lanes second = (squares.at[1] - squares.at[2]) * (real)(1. / 3);
    const triple d = {{first + first - second, second + second - first, -first - second}},
                 o = b->opposite;
    const lanes square = lanes_multiply_add(triple_dot(d, d), lanes_splat(1. / 6),
                                            triple_dot(o, o) * (real)(1. / 3));
    const lanes scale = lanes_where(square > REAL_TINY,
                                    1 / lanes_root(lanes_at_least(square, lanes_splat(REAL_TINY))));
    b->diagonal = triple_scale(scale, d);
    b->opposite = triple_scale(scale, o);
}

// The root that is farthest from the others: 2 cos(acos(|r|) / 3), with the sign of r. The
// polynomial is within 3e-8 of it, and one of Newton's steps squares that.
INLINED lanes lone_eigenvalue(deviator *b)
{
    static const double fit[] = {1.7320508327816835,   0.3333300861264749,    -0.09615470069005827,
                                 0.048784767663878625, -0.028579129652413826, 0.015328603508578453,
                                 -0.00584566100212669, 0.001085215424609487};
    const triple d = b->diagonal, o = b->opposite;
    const triple squares = {{o.at[0] * o.at[0], o.at[1] * o.at[1], o.at[2] * o.at[2]}};
    b->r = lanes_multiply_add(triple_product(d) - triple_dot(d, squares), lanes_splat(0.5),
                              triple_product(o));
    const lanes r = lanes_absolute(b->r);
    lanes x = lanes_polynomial(r, fit, 8);
    if (!SINGLE_PRECISION) x -= lanes_multiply_add(x, x * x - 3, -2 * r) / (3 * x * x - 3);
    return lanes_times_sign(x, b->r);
}

// The adjugate of B - x I is a positive multiple of n n^T. Its longest row is the most exact.
INLINED triple lone_eigenvector(const deviator *b, lanes x)
{
    const triple d = {{b->diagonal.at[0] - x, b->diagonal.at[1] - x, b->diagonal.at[2] - x}},
                 o = b->opposite;
    tensor adjugate;
    for (int i = 0; i < 3; i++) {
        adjugate.at[i][i] =
            lanes_multiply_subtract(d.at[NEXT(i)], d.at[LAST(i)], o.at[i] * o.at[i]);
        adjugate.at[NEXT(i)][LAST(i)] = adjugate.at[LAST(i)][NEXT(i)] =
            lanes_multiply_subtract(o.at[NEXT(i)], o.at[LAST(i)], d.at[i] * o.at[i]);
    }
    const triple longer =
        triple_select(adjugate.at[1][1] > adjugate.at[0][0], adjugate.rows[1], adjugate.rows[0]);
    const triple n =
        triple_select(adjugate.at[2][2] > lanes_at_least(adjugate.at[0][0], adjugate.at[1][1]),
                      adjugate.rows[2], longer);
    return triple_scale(1 / lanes_root(triple_dot(n, n)), n);
}

// Unit vectors with first x second = n: the images of two axes under the reflection that takes the
// third to n.
INLINED void complete_basis(triple n, triple *first, triple *second)
{
    const lanes x = n.at[0], y = n.at[1], sign = lanes_times_sign(lanes_splat(1), n.at[2]);
    const lanes a = -1 / (sign + n.at[2]), b = x * y * a;
    *first = (triple){{lanes_multiply_add(sign * x * x, a, lanes_splat(1)), sign * b, -sign * x}};
    *second = (triple){{b, lanes_multiply_add(y * y, a, sign), -y}};
}

// Turns the first two rows about the third until their images are orthogonal, the longer first.
INLINED void turn_pair(const tensor *f, tensor *v)
{
    const triple first = v->rows[0], second = v->rows[1];
    const triple p = tensor_apply(f, first), q = tensor_apply(f, second);
    const lanes gap = (triple_dot(p, p) - triple_dot(q, q)) * (real)0.5, overlap = triple_dot(p, q);
    const lanes radius = lanes_root(lanes_multiply_add(gap, gap, overlap * overlap));
    const lanes major = lanes_absolute(gap) + radius, square = 2 * radius * major;
    const lane_mask is_turned = square > REAL_TINY;
    const lanes scale = 1 / lanes_root(lanes_at_least(square, lanes_splat(REAL_TINY)));
    const lanes cosine =
        lanes_select(is_turned, scale * lanes_select(gap < 0, overlap, major), lanes_splat(1));
    const lanes sine = lanes_where(is_turned, scale * lanes_select(gap < 0, major, overlap));
    v->rows[0] = triple_scale_add(cosine, first, triple_scale(sine, second));
    v->rows[1] = triple_scale_add(cosine, second, triple_scale(-sine, first));
}

// Where the lone value is the largest, its vector goes first.
INLINED void sort_vectors(lanes r, tensor *v)
{
    const tensor unsorted = *v;
    const lane_mask is_largest = lanes_times_sign(lanes_splat(1), r) > 0;
    for (int i = 0; i < 3; i++)
        v->rows[i] = triple_select(is_largest, unsorted.rows[LAST(i)], unsorted.rows[i]);
}

INLINED void find_first_left(const tensor *f, svd *d)
{
    const triple image = tensor_apply(f, d->v.rows[0]);
    const lanes square = triple_dot(image, image);
    d->sigma.at[0] = lanes_root(square);
    d->u.rows[0] =
        triple_select(square > REAL_TINY,
                      triple_scale(lanes_inverse_or_zero(d->sigma.at[0]), image), d->v.rows[0]);
}

INLINED void find_other_left(const tensor *f, svd *d)
{
    triple image = tensor_apply(f, d->v.rows[1]);
    image = triple_scale_add(-triple_dot(d->u.rows[0], image), d->u.rows[0], image);
    const lanes square = triple_dot(image, image);
    d->sigma.at[1] = lanes_root(square);
    d->u.rows[1] = triple_scale(lanes_inverse_or_zero(d->sigma.at[1]), image);
    const lane_mask is_line =
        (d->sigma.at[1] <= 4 * REAL_EPSILON * d->sigma.at[0]) | (square <= REAL_TINY);
    if (lanes_any(is_line)) {
        triple any, unused;
        complete_basis(d->u.rows[0], &any, &unused);
        d->u.rows[1] = triple_select(is_line, any, d->u.rows[1]);
    }
    d->u.rows[2] = triple_cross(d->u.rows[0], d->u.rows[1]);
    d->sigma.at[2] = triple_dot(d->u.rows[2], tensor_apply(f, d->v.rows[2]));
}

// Each loop is short enough for the processor to overlap its turns.
void svd_compute(const tensor *matrices, svd *results, int count)
{
    deviator b[SVD_BATCH];
    lanes lone[SVD_BATCH];
    for (int k = 0; k < count; k++) find_deviator(&matrices[k], &b[k]);
    for (int k = 0; k < count; k++) lone[k] = lone_eigenvalue(&b[k]);
    for (int k = 0; k < count; k++) results[k].v.rows[2] = lone_eigenvector(&b[k], lone[k]);
    for (int k = 0; k < count; k++)
        complete_basis(results[k].v.rows[2], &results[k].v.rows[0], &results[k].v.rows[1]);
    for (int k = 0; k < count; k++) turn_pair(&matrices[k], &results[k].v);
    for (int k = 0; k < count; k++) {
        sort_vectors(b[k].r, &results[k].v);
        find_first_left(&matrices[k], &results[k]);
    }
    for (int k = 0; k < count; k++) find_other_left(&matrices[k], &results[k]);
}
