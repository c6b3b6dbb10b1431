// Each pass is written once, on wide values, and compiled for numbers and for blocks. A number
// takes the first lane. A block's rows are read as wide values whose last lane holds whatever comes
// next, which always meets a zero.
#include "src/math/sparse/sweeps.h"

#include "src/base/parallel.h"

#define INLINED static inline __attribute__((always_inline))

typedef struct {
    bool has_blocks;
    const int *starts, *columns;
    const double *values;
} triangle;

INLINED wide get(triangle l, const double *vector, int row)
{
    return l.has_blocks ? wide_load(vector + WIDE_LANES * (size_t)row) : (wide){vector[row]};
}

INLINED void put(triangle l, double *vector, int row, wide value)
{
    if (l.has_blocks)
        *(wide *)(vector + WIDE_LANES * (size_t)row) = value;
    else
        vector[row] = value[0];
}

// (L x)_row
INLINED wide gather(triangle l, int row, const double *x)
{
    const size_t first = (size_t)l.starts[row], end = (size_t)l.starts[row + 1];
    if (!l.has_blocks) {
        double sum = 0;
        for (size_t k = first; k < end; k++) sum += l.values[k] * x[l.columns[k]];
        return (wide){sum};
    }
    wide sums[3] = {{0}, {0}, {0}};
    for (size_t k = first; k < end; k++) {
        const wide other = get(l, x, l.columns[k]);
        for (size_t i = 0; i < 3; i++)
            sums[i] = wide_multiply_add(wide_load(l.values + 9 * k + 3 * i), other, sums[i]);
    }
    return wide_sums(sums[0], sums[1], sums[2], VEC3_ZERO);
}

// y += L_row^T own, from the nearest column, which a backward sweep needs next.
INLINED void scatter(triangle l, int row, wide own, double *y)
{
    const size_t first = (size_t)l.starts[row], end = (size_t)l.starts[row + 1];
    if (!l.has_blocks) {
        for (size_t k = end; k-- > first;) y[l.columns[k]] += l.values[k] * own[0];
        return;
    }
    const wide x = wide_permute(own, 0, 0, 0, 3), w = wide_permute(own, 1, 1, 1, 3),
               z = wide_permute(own, 2, 2, 2, 3);
    for (size_t k = end; k-- > first;) {
        const double *block = l.values + 9 * k;
        const int column = l.columns[k];
        const wide sum = wide_multiply_add(wide_load(block), x, get(l, y, column));
        put(l, y, column,
            sum + wide_multiply_add(wide_load(block + 3), w, wide_load(block + 6) * z));
    }
}

typedef enum { MULTIPLY, FORWARD, DIRECTION_BACKWARD, DIRECTION_FORWARD, ADVANCE } pass_kind;

typedef struct {
    const scaled_matrix *matrix;
    pass_kind kind;
    const double *from; // of MULTIPLY and FORWARD
    double *to;
    conjugate_vectors vectors; // of the others
    double factor;             // beta or alpha
    int first_group;
    direction_sums *sums; // for each group
} pass;

INLINED void multiply_rows(triangle l, const pass *job, int first, int end)
{
    const void *diagonal = job->matrix->diagonal;
    const double *x = job->from;
    double *y = job->to;
    for (int row = first; row < end; row++) {
        const wide own = get(l, x, row);
        const wide near = l.has_blocks ? mat3_apply(((const mat3 *)diagonal)[row], own)
                                       : ((const double *)diagonal)[row] * own;
        put(l, y, row, near + gather(l, row, x));
        scatter(l, row, own, y);
    }
}

INLINED void forward_rows(triangle l, const pass *job, int first, int end)
{
    for (int row = first; row < end; row++)
        put(l, job->to, row, get(l, job->from, row) - gather(l, row, job->to));
}

// Until its own row comes, t gathers L^T t.
INLINED void direction_backward_rows(triangle l, const pass *job, int first, int end)
{
    const conjugate_vectors v = job->vectors;
    const double beta = job->factor;
    for (int row = end - 1; row >= first; row--) {
        const wide p = wide_scale_add(beta, get(l, v.p, row), get(l, v.r, row));
        const wide t = p - get(l, v.t, row);
        put(l, v.p, row, p);
        put(l, v.t, row, t);
        scatter(l, row, t, v.t);
    }
}

INLINED direction_sums direction_forward_rows(triangle l, const pass *job, int first, int end)
{
    const conjugate_vectors v = job->vectors;
    const double rest = job->matrix->relaxation - 2;
    wide curvature = {0}, square = {0};
    for (int row = first; row < end; row++) {
        const wide p = get(l, v.p, row), t = get(l, v.t, row);
        const wide u = wide_scale_add(rest, t, p) - gather(l, row, v.u);
        put(l, v.u, row, u);
        curvature = wide_multiply_add(p, t + u, curvature);
        square = wide_multiply_add(t, t, square);
    }
    return (direction_sums){wide_sum(curvature), wide_sum(square)};
}

INLINED direction_sums advance_rows(triangle l, const pass *job, int first, int end)
{
    const conjugate_vectors v = job->vectors;
    const double alpha = job->factor;
    wide square = {0};
    for (int row = first; row < end; row++) {
        const wide t = get(l, v.t, row);
        const wide r = wide_scale_add(-alpha, t + get(l, v.u, row), get(l, v.r, row));
        put(l, v.x, row, wide_scale_add(alpha, t, get(l, v.x, row)));
        put(l, v.r, row, r);
        put(l, v.t, row, VEC3_ZERO);
        square = wide_multiply_add(r, r, square);
    }
    return (direction_sums){.square = wide_sum(square)};
}

INLINED direction_sums run_group(bool has_blocks, const pass *job, int group)
{
    const sparse_layout *layout = job->matrix->layout;
    const triangle l = {has_blocks, layout->starts, layout->columns, job->matrix->lower};
    const int first = layout->group_starts[group], end = layout->group_starts[group + 1];
    switch (job->kind) {
    case MULTIPLY: multiply_rows(l, job, first, end); break;
    case FORWARD: forward_rows(l, job, first, end); break;
    case DIRECTION_BACKWARD: direction_backward_rows(l, job, first, end); break;
    case DIRECTION_FORWARD: return direction_forward_rows(l, job, first, end);
    case ADVANCE: return advance_rows(l, job, first, end);
    }
    return (direction_sums){0};
}

// A backward sweep takes the groups backwards too, to start on what is still in the cache.
static void run_groups(const void *context, int first, int end)
{
    const pass *job = context;
    for (int k = first; k < end; k++) {
        const int group =
            job->first_group + (job->kind == DIRECTION_BACKWARD ? first + end - 1 - k : k);
        job->sums[group] = job->matrix->layout->width == 1 ? run_group(false, job, group)
                                                           : run_group(true, job, group);
    }
}

static direction_sums run_pass(pass job, int threads)
{
    const int slices = job.matrix->layout->slice_count;
    direction_sums sums[2 * MOST_SLICES], total = {0};
    job.sums = sums;
    for (int phase = 0; phase < 2; phase++) {
        job.first_group = phase == (job.kind == DIRECTION_BACKWARD) ? 0 : slices;
        parallel_for(threads, slices, run_groups, &job);
    }
    for (int group = 0; group < 2 * slices; group++) {
        total.curvature += sums[group].curvature;
        total.square += sums[group].square;
    }
    return total;
}

void sweep_multiply(const scaled_matrix *matrix, const double *x, double *y, int threads)
{
    run_pass((pass){matrix, MULTIPLY, .from = x, .to = y}, threads);
}

void sweep_forward(const scaled_matrix *matrix, const double *x, double *y, int threads)
{
    run_pass((pass){matrix, FORWARD, .from = x, .to = y}, threads);
}

direction_sums sweep_direction(const scaled_matrix *matrix, const conjugate_vectors *vectors,
                               double beta, int threads)
{
    run_pass((pass){matrix, DIRECTION_BACKWARD, .vectors = *vectors, .factor = beta}, threads);
    return run_pass((pass){matrix, DIRECTION_FORWARD, .vectors = *vectors}, threads);
}

double sweep_advance(const scaled_matrix *matrix, const conjugate_vectors *vectors, double alpha,
                     int threads)
{
    return run_pass((pass){matrix, ADVANCE, .vectors = *vectors, .factor = alpha}, threads).square;
}
