// The trace t of the stretch S is the largest root of
//   f(t) = (t^2 - |F|^2)^2 - 8 t det F - 4 |cof F|^2,
// and R is its derivative by F. So Halley's method on one number gives the rotation. The lanes
// where that root is nearly double, which are crushed or inverted, take the SVD's.
#include "src/fem/solid/polar.h"

enum { MOST_STEPS = 5 };

// Halley's method cubes the error, so a step below this part of the root was the last one needed.
static const real LAST_STEP = SINGLE_PRECISION ? 1e-3 : 1e-6;

typedef struct {
    lanes square, determinant, cofactor_square; // |F|^2, det F, |cof F|^2
    lanes trace;
    lane_mask is_moving;
} quartic;

void solid_decompose(const solid_batch *batch, svd *results)
{
    const int plane = batch->layout->plane;
    tensor matrices[SOLID_BATCH];
    // No batch is empty, which the compiler cannot know.
    for (int k = 0; k == 0 || k < batch->count; k++) {
        tensor_set(&matrices[k], solid_batch_deformation(batch, k));
        // As the largest stretch by far, the normal's stays apart and keeps its sign.
        if (plane != NO_PLANE)
            matrices[k].at[plane][plane] = 2 * lanes_root(tensor_dot(&matrices[k], &matrices[k]));
    }
    svd_compute(matrices, results, batch->count);
    for (int k = 0; plane != NO_PLANE && k < batch->count; k++)
        results[k].sigma.at[0] = lanes_splat(1);
}

static void rotate_in_plane(solid_batch *batch)
{
    const int normal = batch->layout->plane, a = plane_axis(normal, 0), b = plane_axis(normal, 1);
    for (int k = 0; k < batch->count; k++) {
        const tensor *h = &batch->displacement[k];
        const lanes along = 2 + (h->at[a][a] + h->at[b][b]), across = h->at[b][a] - h->at[a][b];
        const lanes trace = lanes_root(lanes_multiply_add(along, along, across * across));
        const lanes inverse = lanes_inverse_or_zero(trace);
        tensor *r = &batch->rotation[k];
        tensor_set(r, TENSOR_ZERO);
        r->at[normal][normal] = lanes_splat(1);
        r->at[a][a] = r->at[b][b] = lanes_select(inverse > 0, inverse * along, lanes_splat(1));
        r->at[b][a] = inverse * across, r->at[a][b] = -r->at[b][a];
        batch->swelling[k] = trace - 2;
    }
}

// The cofactors wait in the rotation's place. The root starts from an upper bound.
INLINED void start_quartic(const tensor *f, tensor *cofactors, quartic *q)
{
    const tensor c = tensor_cofactors(f);
    tensor_set(cofactors, c);
    q->square = tensor_dot(f, f);
    q->determinant = triple_dot(f->rows[0], c.rows[0]);
    q->cofactor_square = tensor_dot(&c, &c);
    q->trace = lanes_root(3 * q->square);
    q->is_moving = q->trace > 0;
}

// f'(t) / 4, which is twice the product of the sums of two stretches.
INLINED lanes quartic_slope(const quartic *q)
{
    return lanes_multiply_subtract(q->trace, lanes_multiply_subtract(q->trace, q->trace, q->square),
                                   2 * q->determinant);
}

// A lane that has arrived stays, whatever the others do.
INLINED void improve_root(quartic *q)
{
    const lanes t = q->trace, gap = lanes_multiply_subtract(t, t, q->square);
    const lanes value = lanes_multiply_subtract(
        gap, gap, lanes_multiply_add(t, 8 * q->determinant, 4 * q->cofactor_square));
    const lanes slope = quartic_slope(q),
                bend = lanes_multiply_add(gap, lanes_splat(1.5), q->square);
    const lanes step = value * slope / lanes_multiply_subtract(4 * slope, slope, value * bend);
    q->trace -= lanes_where(q->is_moving, step);
    q->is_moving &= lanes_absolute(step) > LAST_STEP * t;
}

// R = ((t^2 + |F|^2) F + 2 t cof F - 2 F F^T F) / (f'(t) / 4). Gives the lanes where that holds.
INLINED lane_mask finish_rotation(const tensor *f, const quartic *q, tensor *rotation)
{
    const lanes t = q->trace, slope = quartic_slope(q), scale = 2 / slope;
    const tensor square = tensor_symmetric_times(f, f);
    const tensor factor = tensor_shift(&square, (real)-0.5 * lanes_multiply_add(t, t, q->square));
    tensor r = tensor_scale(-t, rotation);
    tensor_add_product(&r, f, &factor);
    tensor_set(rotation, tensor_scale(-scale, &r));
    return (16 * slope > t * t * t) & (t > LEAST_STRETCH_SUM) & ~q->is_moving;
}

static void mend_rotations(solid_batch *batch, const lane_mask *is_sound)
{
    svd parts[SOLID_BATCH];
    solid_decompose(batch, parts);
    for (int k = 0; k < batch->count; k++) {
        const tensor r = tensor_transposed_times(&parts[k].u, &parts[k].v);
        for (int i = 0; i < 3; i++)
            batch->rotation[k].rows[i] =
                triple_select(is_sound[k], batch->rotation[k].rows[i], r.rows[i]);
        batch->swelling[k] =
            lanes_select(is_sound[k], batch->swelling[k], triple_sum(parts[k].sigma) - 3);
    }
}

static void rotate_in_space(solid_batch *batch)
{
    quartic quartics[SOLID_BATCH];
    for (int k = 0; k < batch->count; k++) {
        const tensor f = solid_batch_deformation(batch, k);
        start_quartic(&f, &batch->rotation[k], &quartics[k]);
    }
    for (int step = 0; step < MOST_STEPS; step++) {
        lane_mask is_moving = {0};
        for (int k = 0; k < batch->count; k++) {
            improve_root(&quartics[k]);
            is_moving |= quartics[k].is_moving;
        }
        if (!lanes_any(is_moving)) break;
    }
    lane_mask is_sound[SOLID_BATCH], is_unsound = {0};
    for (int k = 0; k < batch->count; k++) {
        const tensor f = solid_batch_deformation(batch, k);
        is_sound[k] = finish_rotation(&f, &quartics[k], &batch->rotation[k]);
        is_unsound |= ~is_sound[k];
        batch->swelling[k] = quartics[k].trace - 3;
    }
    if (lanes_any(is_unsound)) mend_rotations(batch, is_sound);
}

void solid_rotate(solid_batch *batch)
{
    if (batch->layout->model != ELASTIC_COROTATED) return;
    if (solid_is_planar(batch->layout))
        rotate_in_plane(batch);
    else
        rotate_in_space(batch);
}
