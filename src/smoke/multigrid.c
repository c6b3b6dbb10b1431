// Residuals are summed over the cells that a coarse one joins, and its correction is added to each
// of them. Those transfers are crude but hold across obstacles, and coarse levels make up for them
// with more smoothing, which costs little there. The smoother is Jacobi's with Chebyshev's weights,
// so no cell waits for another.
#include "src/smoke/multigrid.h"

enum { LEAST_THREADED_LEVEL = 32768, MOST_SWEEPS = 8 };

typedef struct {
    const smoke_level *level;
    smoke_level_vectors vectors, coarse;
    bool is_flat;
    float weight;
    double *sums; // of source times result for each row, or NULL
} cycle_job;

void smoke_for_level(const smoke_work *work, const smoke_level *level, parallel_work *turns,
                     const void *context)
{
    parallel_for(lattice_size(&level->cells) < LEAST_THREADED_LEVEL ? 1 : work->threads,
                 lattice_rows(&level->cells), turns, context);
}

// source - A x, from differences, which keeps its digits where x is large and smooth.
INLINED octet residual_at(const float *lines, ptrdiff_t stride, ptrdiff_t plane, const float *x,
                          octet source, bool is_flat)
{
    const octet own = octet_load(x);
    octet sum =
        octet_multiply_add(octet_load(lines + 2 * stride), octet_load(x - stride) - own, source);
    octet other = octet_load(lines + 3 * stride) * (octet_load(x + stride) - own);
    sum = octet_multiply_add(octet_load(lines + 4 * stride), octet_load(x - 1) - own, sum);
    other = octet_multiply_add(octet_load(lines + 5 * stride), octet_load(x + 1) - own, other);
    if (is_flat) return sum + other;
    return octet_multiply_add(octet_load(lines), octet_load(x - plane) - own, sum) +
           octet_multiply_add(octet_load(lines + stride), octet_load(x + plane) - own, other);
}

// The first sweep, from a guess of zero.
static void begin_rows(const void *context, int first, int end)
{
    const cycle_job job = *(const cycle_job *)context;
    const smoke_level level = *job.level;
    EACH_LEVEL_ROW(walk, &level, first, end)
    {
        const float *inverse = level.rows[walk.row] + SMOKE_SIDES * level.stride;
        const float *source = job.vectors.source + walk.start;
        float *to = job.vectors.guess + walk.start;
        for (int k = 0; k < level.cells.counts[2]; k += OCTET)
            *(octet *)(to + k) = job.weight * octet_load(inverse + k) * octet_load(source + k);
    }
}

INLINED void sweep(const cycle_job *given, int first, int end, bool is_flat)
{
    const cycle_job job = *given;
    const smoke_level level = *job.level;
    const ptrdiff_t stride = level.stride;
    EACH_LEVEL_ROW(walk, &level, first, end)
    {
        const float *lines = level.rows[walk.row], *x = job.vectors.guess + walk.start;
        const float *source = job.vectors.source + walk.start;
        float *to = job.vectors.spare + walk.start;
        octet sum = {0};
        for (int k = 0; k < level.cells.counts[2]; k += OCTET) {
            const octet given_here = octet_load(source + k);
            const octet rest =
                residual_at(lines + k, stride, level.plane, x + k, given_here, is_flat);
            const octet next = octet_multiply_add(
                job.weight * octet_load(lines + SMOKE_SIDES * stride + k), rest, octet_load(x + k));
            *(octet *)(to + k) = next;
            sum = octet_multiply_add(given_here, next, sum);
        }
        if (job.sums)
            job.sums[walk.row] =
                ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
    }
}

static void sweep_rows(const void *context, int first, int end)
{
    const cycle_job *job = context;
    if (job->is_flat)
        sweep(job, first, end, true);
    else
        sweep(job, first, end, false);
}

// Adds a fine row's residual to a coarse row.
INLINED void restrict_row(const cycle_job *job, int i, int j, float *to, bool is_flat)
{
    typedef float quartet __attribute__((vector_size(sizeof(octet) / 2)));
    const smoke_level *fine = job->level;
    const ptrdiff_t start = level_row_start(fine, i, j), stride = fine->stride, plane = fine->plane;
    const float *lines = fine->rows[i * fine->cells.counts[1] + j];
    const float *x = job->vectors.guess + start, *source = job->vectors.source + start;
    const bool is_halved = fine[1].halves[2];
    for (int k = 0, count = fine->cells.counts[2]; k < count; k += OCTET) {
        const octet rest =
            residual_at(lines + k, stride, plane, x + k, octet_load(source + k), is_flat);
        const quartet low = __builtin_shufflevector(rest, rest, 0, 1, 2, 3);
        const quartet high = __builtin_shufflevector(rest, rest, 4, 5, 6, 7);
        if (is_halved)
            *(quartet *)(to + k / 2) += __builtin_shufflevector(low, high, 0, 2, 4, 6) +
                                        __builtin_shufflevector(low, high, 1, 3, 5, 7);
        else
            *(octet *)(to + k) += rest;
    }
}

static void restrict_rows(const void *context, int first, int end)
{
    const cycle_job *job = context;
    const smoke_level *coarse = job->level + 1;
    const int *counts = job->level->cells.counts, *halves = coarse->halves;
    EACH_LEVEL_ROW(walk, coarse, first, end)
    {
        float *to = job->coarse.source + walk.start;
        memset(to, 0, sizeof *to * (size_t)coarse->stride);
        for (int i = walk.i << halves[0]; i < (walk.i + 1) << halves[0] && i < counts[0]; i++)
            for (int j = walk.j << halves[1]; j < (walk.j + 1) << halves[1] && j < counts[1]; j++)
                if (job->is_flat)
                    restrict_row(job, i, j, to, true);
                else
                    restrict_row(job, i, j, to, false);
    }
}

static void correct_rows(const void *context, int first, int end)
{
    const cycle_job job = *(const cycle_job *)context;
    const smoke_level fine = job.level[0], coarse = job.level[1];
    const int count = fine.cells.counts[2];
    EACH_LEVEL_ROW(walk, &fine, first, end)
    {
        const float *from = job.coarse.guess + level_row_start(&coarse, walk.i >> coarse.halves[0],
                                                               walk.j >> coarse.halves[1]);
        float *to = job.vectors.guess + walk.start;
        for (int k = 0; k < count; k += OCTET) {
            const octet change = octet_load(from + (k >> coarse.halves[2]));
            *(octet *)(to + k) +=
                coarse.halves[2] ? __builtin_shufflevector(change, change, 0, 0, 1, 1, 2, 2, 3, 3)
                                 : change;
        }
        to[count] = 0;
    }
}

// Before the coarser level, and as many after it.
static int sweep_count(const smoke_grid *grid, int depth)
{
    const int count = grid->first ? 3 + depth : 2 + 2 * depth;
    return count < MOST_SWEEPS ? count : MOST_SWEEPS;
}

// The inverses of the roots of Chebyshev's polynomial, on the part of the spectrum of D^-1 A that
// the sweeps are to damp. All of it is at most 2.
static float sweep_weight(int count, int number)
{
    const double least = 0.8 / count;
    return (float)(2 / (2 + least + (2 - least) * cos(PI * (number + 0.5) / count)));
}

static void smooth(smoke_multigrid *cycle, int depth, float weight, double *sums)
{
    smoke_level_vectors *own = &cycle->vectors[depth];
    const cycle_job job = {&cycle->equations->levels[depth], *own,
                           .is_flat = cycle->work.grid->first, .weight = weight, .sums = sums};
    smoke_for_level(&cycle->work, job.level, sweep_rows, &job);
    *own = (smoke_level_vectors){own->source, own->spare, own->guess};
}

static void descend(smoke_multigrid *cycle, int depth)
{
    const smoke_level *level = &cycle->equations->levels[depth];
    const bool is_last = depth == cycle->equations->level_count - 1;
    const int count = sweep_count(cycle->work.grid, depth);
    cycle_job job = {level, cycle->vectors[depth], .is_flat = cycle->work.grid->first,
                     .weight = is_last ? 1 : sweep_weight(count, 0)};
    smoke_for_level(&cycle->work, level, begin_rows, &job);
    if (is_last) return;
    for (int n = 1; n < count; n++) smooth(cycle, depth, sweep_weight(count, n), NULL);
    job.vectors = cycle->vectors[depth];
    job.coarse = cycle->vectors[depth + 1];
    parallel_for(lattice_size(&level->cells) < LEAST_THREADED_LEVEL ? 1 : cycle->work.threads,
                 lattice_rows(&level[1].cells), restrict_rows, &job);
    descend(cycle, depth + 1);
    job.coarse = cycle->vectors[depth + 1];
    smoke_for_level(&cycle->work, level, correct_rows, &job);
    for (int n = count - 1; n >= 0; n--)
        smooth(cycle, depth, sweep_weight(count, n), depth == 0 && n == 0 ? cycle->sums : NULL);
}

bool smoke_multigrid_start(const smoke_work *work, const smoke_equations *equations,
                           smoke_multigrid *cycle)
{
    cycle->work = *work;
    cycle->equations = equations;
    cycle->sums = ARENA_ARRAY(work->scratch, double, lattice_rows(&work->grid->cells));
    for (int depth = 0; depth < equations->level_count; depth++) {
        const size_t length = equations->levels[depth].length;
        cycle->vectors[depth] = (smoke_level_vectors){ARENA_ZEROED(work->scratch, float, length),
                                                      ARENA_ZEROED(work->scratch, float, length),
                                                      ARENA_ZEROED(work->scratch, float, length)};
    }
    return !work->scratch->failed;
}

double smoke_multigrid_run(smoke_multigrid *cycle)
{
    descend(cycle, 0);
    return smoke_total(cycle->sums, lattice_rows(&cycle->work.grid->cells));
}
