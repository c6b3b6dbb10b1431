#include "src/jobs/optimize/spline.h"

#include <lapacke.h>
#include <math.h>

#include "src/base/threads.h"

static blend blend_at(const spline *curve, size_t step)
{
    if (curve->kind == PB_SPLINE_HOLD) return (blend){step * curve->knots / curve->steps, 1, {1}};
    const size_t spans = curve->knots - (curve->kind == PB_SPLINE_CUBIC ? 3 : 1);
    const size_t last = curve->steps - 1, span = step * spans / last;
    const double t = (double)(step * spans % last) / (double)last, s = 1 - t;
    if (curve->kind == PB_SPLINE_LINEAR) return (blend){span, t > 0 ? 2 : 1, {s, t}};
    return (blend){span,
                   t > 0 ? 4 : 3,
                   {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6,
                    t * t * t / 6}};
}

pb_status spline_make(arena *memory, pb_spline kind, long knots, size_t steps, spline *curve,
                      pb_error *error)
{
    if (kind != PB_SPLINE_LINEAR && kind != PB_SPLINE_HOLD && kind != PB_SPLINE_CUBIC)
        return error_set(error, PB_ERROR_ARGUMENT, "there is no spline %d", (int)kind);
    if (knots < 0 || (size_t)knots > steps)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "knots is %ld, but must be from 1 to the horizon's %zu steps", knots,
                         steps);
    if (kind == PB_SPLINE_CUBIC && knots < 4)
        return error_set(error, PB_ERROR_ARGUMENT, "a cubic spline needs at least 4 knots");
    *curve = (spline){knots > 1 ? kind : PB_SPLINE_HOLD, knots ? (size_t)knots : steps, steps,
                      ARENA_ARRAY(memory, blend, steps + 1)};
    if (!curve->blends) return error_no_memory(error);
    for (size_t step = 0; step < steps; step++) curve->blends[step] = blend_at(curve, step);
    curve->blends[steps] = curve->blends[steps - 1];
    return PB_OK;
}

static size_t nearest_step(const spline *curve, size_t knot)
{
    if (curve->kind == PB_SPLINE_HOLD)
        return (knot * curve->steps + curve->knots - 1) / curve->knots;
    const bool is_cubic = curve->kind == PB_SPLINE_CUBIC;
    const double at = ((double)knot - is_cubic) / (double)(curve->knots - (is_cubic ? 3 : 1));
    return (size_t)lround(fmin(fmax(at, 0), 1) * (double)(curve->steps - 1));
}

// Samples the values at the knots, and corrects those by the banded normal equations.
pb_status spline_fit(arena *memory, const spline *curve, const double *values, size_t value_stride,
                     double *knots, size_t stride, pb_error *error)
{
    enum { BAND = 4 };
    const double ridge = 1e-12; // for knots that hardly reach a step
    const arena_mark mark = arena_position(memory);
    double *band = ARENA_ZEROED(memory, double, BAND * curve->knots);
    double *change = ARENA_ZEROED(memory, double, curve->knots);
    if (memory->failed) return error_no_memory(error);
    for (size_t k = 0; k < curve->knots; k++) {
        knots[k * stride] = values[nearest_step(curve, k) * value_stride];
        band[BAND * k] = ridge;
    }
    for (size_t step = 0; step < curve->steps; step++) {
        const blend *mix = &curve->blends[step];
        const double miss = values[step * value_stride] - spline_value(curve, knots, stride, step);
        for (size_t a = 0; a < mix->count; a++) {
            change[mix->first + a] += mix->weights[a] * miss;
            for (size_t b = a; b < mix->count; b++)
                band[BAND * (mix->first + a) + b - a] += mix->weights[a] * mix->weights[b];
        }
    }
    const int size = (int)curve->knots, threads = threads_begin_blas();
    if (LAPACKE_dpbsv_work(LAPACK_COL_MAJOR, 'L', size, BAND - 1, 1, band, BAND, change, size) == 0)
        for (size_t k = 0; k < curve->knots; k++) knots[k * stride] += change[k];
    threads_end_blas(threads);
    arena_rewind(memory, mark);
    return PB_OK;
}
