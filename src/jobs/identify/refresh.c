// Replaces the residual's column of the Gauss-Newton equations by the gradient at another point.
#include "src/jobs/identify/gradient.h"
#include "src/jobs/identify/normal.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/math/cholesky.h"

static pb_status refresh_segment(const fit *problem, worker *w, size_t item, void *context)
{
    const setting *job = problem->job;
    const normal_equations *equations = context;
    const segment *part = &problem->segments[item];
    const size_t count = problem->unknown_count;
    double *gradient = ARENA_ARRAY(&w->memory, double, gradient_length(problem));
    double *tangent = ARENA_ARRAY(&w->memory, double, job->space.size);
    if (w->memory.failed) return error_no_memory(&w->error);
    TRY(shoot(problem, w, part, &part->owner->now, NULL));
    TRY(segment_back(problem, w, part, false, NULL, gradient));
    for (size_t later = 0; later < (is_last_segment(part) ? 1 : 2); later++) {
        chart_gradient(&job->space, state_at(job, part->owner->now.starts, part->index + later),
                       state_at(job, gradient + count, later), tangent);
        double *rows = later ? equations->blocks[item].tie : equations->blocks[item].own;
        for (size_t i = 0; i < job->space.size; i++)
            rows[i * equations->width + count] = tangent[i];
    }
    w->handed_on = gradient;
    return PB_OK;
}

static pb_status add_to_trial(const fit *problem, worker *w, size_t item, void *context)
{
    const normal_equations *equations = context;
    const segment *part = &problem->segments[item];
    const size_t count = problem->unknown_count, index = (size_t)(part->owner - problem->trials);
    double *last_row = equations->direct + equations->packed * (index + 1) - (count + 1);
    if (part->index == 0) memset(last_row, 0, sizeof *last_row * count);
    dense_accumulate(last_row, 1, w->handed_on, count);
    return PB_OK;
}

pb_status normal_refresh(const fit *problem, normal_equations *equations)
{
    unknowns_apply(problem, problem->values);
    pb_status status = tapes_new(problem->job);
    if (status == PB_OK)
        status =
            workers_run(problem, own_segments(problem), refresh_segment, add_to_trial, equations);
    tapes_free(problem->job);
    return status;
}
