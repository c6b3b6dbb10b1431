#include "src/math/sparse/scaled.h"

#include <float.h>

#include "src/base/parallel.h"

scaled_matrix scaled_matrix_new(const sparse_layout *layout, double relaxation, arena *memory)
{
    const size_t entries = (size_t)layout->starts[layout->row_count];
    const size_t bytes =
        (size_t)layout->row_count * (layout->width == 1 ? sizeof(double) : sizeof(mat3));
    // A block's rows are read as wide values, so one more double follows the last.
    return (scaled_matrix){
        layout,
        relaxation,
        .lower = ARENA_ZEROED(memory, double, entries *(layout->width == 1 ? 1 : 9) + 1),
        .diagonal = arena_take(memory, bytes),
        .scales = arena_take(memory, bytes),
        .unscales = arena_take(memory, bytes),
    };
}

typedef struct {
    const scaled_matrix *matrix;
    const double *values;
    const bool *is_changed; // for each node; NULL if all are
    bool *is_plain;         // for each slice
} loading;

// What stands in for the diagonal of a row where that is not positive: the root of its size.
static double root_of_size(const loading *job, int node)
{
    const sparse_pattern *pattern = job->matrix->layout->pattern;
    const size_t area = pattern->width == 1 ? 1 : 9;
    double largest = 0;
    for (size_t k = area * (size_t)pattern->starts[node];
         k < area * (size_t)pattern->starts[node + 1]; k++)
        largest = larger(fabs(job->values[k]), largest);
    return largest > 0 ? sqrt(largest) : 1;
}

static bool load_diagonal_number(const loading *job, int row)
{
    const scaled_matrix *matrix = job->matrix;
    const int node = matrix->layout->nodes[row];
    const double value = job->values[matrix->layout->pattern->starts[node]];
    const double root = value > 0 ? sqrt(value / matrix->relaxation) : root_of_size(job, node);
    ((double *)matrix->unscales)[row] = root;
    ((double *)matrix->scales)[row] = 1 / root;
    ((double *)matrix->diagonal)[row] = value / (root * root);
    return value > 0;
}

// C with C C^T = A, and its inverse, both lower triangular. False unless A is positive definite.
static bool factor_block(mat3 a, mat3 *factor, mat3 *inverse)
{
    if (!(a.x[0] > 0)) return false;
    const double x = 1 / sqrt(a.x[0]);
    const vec3 first = x * a.x, rest = a.y - first[1] * first;
    if (!(rest[1] > 16 * DBL_EPSILON * a.y[1] && a.y[1] > 0)) return false;
    const double y = 1 / sqrt(rest[1]);
    const vec3 second = vec3_make(0, y * rest[1], y * rest[2]);
    const double last = a.z[2] - first[2] * first[2] - second[2] * second[2];
    if (!(last > 16 * DBL_EPSILON * a.z[2] && a.z[2] > 0)) return false;
    const double z = 1 / sqrt(last), yx = -y * first[1] * x;
    *factor = (mat3){first, second, vec3_make(0, 0, z * last)};
    *inverse = (mat3){vec3_make(x, yx, -z * (first[2] * x + second[2] * yx)),
                      vec3_make(0, y, -z * second[2] * y), vec3_make(0, 0, z)};
    return true;
}

static bool load_diagonal_block(const loading *job, int row)
{
    const scaled_matrix *matrix = job->matrix;
    const int node = matrix->layout->nodes[row];
    const unsigned free = matrix->layout->free[row];
    const vec3 keep = vec3_make(free & 1, free >> 1 & 1, free >> 2 & 1);
    const double *from = job->values + 9 * (size_t)matrix->layout->pattern->starts[node];
    const mat3 block = {keep[0] * keep * vec3_load(from), keep[1] * keep * vec3_load(from + 3),
                        keep[2] * keep * vec3_load(from + 6)};
    const mat3 held = mat3_diagonal(vec3_make(1, 1, 1) - keep);
    mat3 factor, inverse;
    const bool is_plain =
        factor_block(mat3_scale_add(1 / matrix->relaxation, block, held), &factor, &inverse);
    if (!is_plain) {
        const double root = root_of_size(job, node);
        factor = mat3_scale(root, MAT3_IDENTITY);
        inverse = mat3_scale(1 / root, MAT3_IDENTITY);
    }
    inverse = (mat3){keep * inverse.x, keep * inverse.y, keep * inverse.z};
    ((mat3 *)matrix->unscales)[row] = factor;
    ((mat3 *)matrix->scales)[row] = inverse;
    ((mat3 *)matrix->diagonal)[row] =
        is_plain ? mat3_scale(matrix->relaxation, MAT3_IDENTITY) : mat3_rotate(inverse, block);
    return is_plain;
}

static void load_row_numbers(const loading *job, int row)
{
    const sparse_layout *layout = job->matrix->layout;
    const double *scales = job->matrix->scales;
    for (int k = layout->starts[row]; k < layout->starts[row + 1]; k++) {
        const int source = layout->sources[k] < 0 ? ~layout->sources[k] : layout->sources[k];
        job->matrix->lower[k] = scales[row] * job->values[source] * scales[layout->columns[k]];
    }
}

// S_i B S_j^T, row by row. S is lower triangular.
static void load_row_blocks(const loading *job, int row)
{
    const sparse_layout *layout = job->matrix->layout;
    const mat3 *scales = job->matrix->scales, own = scales[row];
    for (int k = layout->starts[row]; k < layout->starts[row + 1]; k++) {
        const int source = layout->sources[k];
        const double *from = job->values + 9 * (size_t)(source < 0 ? ~source : source);
        const size_t down = source < 0 ? 1 : 3, across = 4 - down;
        const mat3 *other = &scales[layout->columns[k]];
        vec3 rows[3];
        for (size_t i = 0; i < 3; i++) {
            const double *at = from + i * down;
            rows[i] = wide_scale_add(at[2 * across], other->z,
                                     wide_scale_add(at[across], other->y, at[0] * other->x));
        }
        double *to = job->matrix->lower + 9 * (size_t)k;
        wide_store(to, own.x[0] * rows[0]);
        wide_store(to + 3, wide_scale_add(own.y[1], rows[1], own.x[1] * rows[0]));
        vec3_store(to + 6, wide_scale_add(own.z[2], rows[2],
                                          wide_scale_add(own.y[2], rows[1], own.x[2] * rows[0])));
    }
}

static bool has_changed(const loading *job, int row)
{
    return !job->is_changed || job->is_changed[job->matrix->layout->nodes[row]];
}

static bool meets_a_change(const loading *job, int row)
{
    const sparse_layout *layout = job->matrix->layout;
    if (has_changed(job, row)) return true;
    for (int k = layout->starts[row]; k < layout->starts[row + 1]; k++)
        if (has_changed(job, layout->columns[k])) return true;
    return false;
}

// A row needs the scales of earlier rows only.
static bool load_group(const loading *job, int group)
{
    const sparse_layout *layout = job->matrix->layout;
    bool is_plain = true;
    for (int row = layout->group_starts[group]; row < layout->group_starts[group + 1]; row++)
        if (has_changed(job, row))
            is_plain &=
                layout->width == 1 ? load_diagonal_number(job, row) : load_diagonal_block(job, row);
    for (int row = layout->group_starts[group]; row < layout->group_starts[group + 1]; row++) {
        if (!meets_a_change(job, row)) continue;
        if (layout->width == 1)
            load_row_numbers(job, row);
        else
            load_row_blocks(job, row);
    }
    return is_plain;
}

static void load_insides(const void *context, int first, int end)
{
    const loading *job = context;
    for (int slice = first; slice < end; slice++) job->is_plain[slice] = load_group(job, slice);
}

static void load_borders(const void *context, int first, int end)
{
    const loading *job = context;
    for (int slice = first; slice < end; slice++)
        job->is_plain[slice] &= load_group(job, job->matrix->layout->slice_count + slice);
}

void scaled_matrix_load(scaled_matrix *matrix, const double *values, const bool *is_changed,
                        int threads)
{
    bool is_plain[MOST_SLICES];
    const loading job = {matrix, values, matrix->has_plain_diagonal ? is_changed : NULL, is_plain};
    const int slices = matrix->layout->slice_count;
    parallel_for(threads, slices, load_insides, &job);
    parallel_for(threads, slices, load_borders, &job);
    matrix->has_plain_diagonal = true;
    for (int slice = 0; slice < slices; slice++) matrix->has_plain_diagonal &= is_plain[slice];
}

typedef enum { INTO_LAYOUT, OUT_OF_LAYOUT } direction;

static inline void convert(const sparse_layout *layout, const void *factors, bool is_transposed,
                           direction way, const double *from, double *to)
{
    for (size_t row = 0; row < (size_t)layout->row_count; row++) {
        const size_t node = (size_t)layout->nodes[row];
        const size_t read = way == INTO_LAYOUT ? node : row;
        const size_t written = way == INTO_LAYOUT ? row : node;
        if (layout->width == 1) {
            to[written] = ((const double *)factors)[row] * from[read];
            continue;
        }
        const mat3 factor = ((const mat3 *)factors)[row];
        const vec3 x = wide_load(from + WIDE_LANES * read);
        wide_store(to + WIDE_LANES * written,
                   is_transposed ? mat3_apply_transposed(factor, x) : mat3_apply(factor, x));
    }
}

void scale_force(const scaled_matrix *matrix, const double *force, double *scaled)
{
    convert(matrix->layout, matrix->scales, false, INTO_LAYOUT, force, scaled);
}

void unscale_force(const scaled_matrix *matrix, const double *scaled, double *force)
{
    convert(matrix->layout, matrix->unscales, false, OUT_OF_LAYOUT, scaled, force);
}

void scale_motion(const scaled_matrix *matrix, const double *motion, double *scaled)
{
    convert(matrix->layout, matrix->unscales, true, INTO_LAYOUT, motion, scaled);
}

void unscale_motion(const scaled_matrix *matrix, const double *scaled, double *motion)
{
    convert(matrix->layout, matrix->scales, true, OUT_OF_LAYOUT, scaled, motion);
}
