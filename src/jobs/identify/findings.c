// What a user should know of a fit, in plain words.
#include "src/jobs/identify/inertias.h"
#include "src/jobs/identify/spectrum.h"
#include "src/jobs/identify/summary.h"

static bool has_no_effect(const pb_estimate *e)
{
    return e->no_effect;
}

static bool is_on_bound(const pb_estimate *e)
{
    return e->on_bound && !e->no_effect;
}

static bool is_vague(const pb_estimate *e)
{
    return isfinite(e->error) && e->error > larger(fabs(e->value), fabs(e->initial)) &&
           e->initial != 0 && !e->no_effect;
}

static void note_estimates(const fit *problem, const pb_identify_result *result, bool *marks,
                           bool (*applies)(const pb_estimate *), const char *opening,
                           const char *closing)
{
    for (size_t i = 0; i < result->estimate_count; i++) marks[i] = applies(result->estimates[i]);
    if (memchr(marks, true, result->estimate_count))
        SAY(problem->job, notes, "%s: %s.%s", opening, list_unknowns(problem, marks), closing);
}

static void note_flat_bodies(const fit *problem, const pb_identify_result *result, bool *marks)
{
    memset(marks, 0, sizeof *marks * problem->unknown_count);
    for (size_t k = 0; k < 3 * problem->triangle_count; k++) {
        const triangle *t = &problem->triangles[k / 3];
        double slopes[3];
        if (triangle_slack(problem, t, (int)(k % 3), problem->values, slopes) > 1e-5) continue;
        for (int m = 0; m < 3; m++)
            if (t->unknowns[m] >= 0)
                marks[t->unknowns[m]] = !result->estimates[t->unknowns[m]]->no_effect;
    }
    if (memchr(marks, true, problem->unknown_count))
        SAY(problem->job, notes,
            "At the limit of possible inertias, where one moment is the sum of the other two: %s.",
            list_unknowns(problem, marks));
}

static void note_ending(const fit *problem, const pb_identify_result *result)
{
    setting *job = problem->job;
    if (result->ending == PB_ENDING_INTERRUPTED)
        SAY(job, notes,
            "The fit was interrupted. These are the best values so far, and a new fit can start "
            "from them.");
    if (result->ending == PB_ENDING_CAPPED)
        SAY(job, notes, "The fit stopped at its cap on iterations, before it had converged.");
    if (problem->obstacle)
        SAY(job, notes,
            "The search was held back by trials that failed, so the best values may lie beyond "
            "these. A stiffer or lighter material needs more than the scene's %d substeps: raise "
            "that option, and go on from here. %s",
            pb_model_substeps(job->model), problem->obstacle);
    else if (result->ending == PB_ENDING_STALLED)
        SAY(job, notes,
            "The fit stalled where no step helps although the gradient is not zero, as at an "
            "impact, so the errors may be far too small. Shorter segments or other start values "
            "may do better.");
    if (result->ending != PB_ENDING_INTERRUPTED && !result->covariance)
        SAY(job, notes,
            "There are no standard errors: they need a rigid scene, at most 1000 unknowns, and "
            "more measurements than unknowns.");
}

static void note_residuals(setting *job, scatter residuals, const pb_identify_result *result)
{
    if (result->covariance && residuals.correlation > 2 &&
        result->losses[result->iterations] > 1e-16)
        SAY(job, notes,
            "The residuals are no white noise: about %.0f rows in a row err alike, so the model "
            "misses something or the data "
            "were filtered. The standard errors are %.1f times wider for that, and may still be "
            "too small.",
            residuals.correlation, sqrt(residuals.correlation));
    if (residuals.outliers > 1e-3 && result->losses[result->iterations] > 1e-16)
        SAY(job, notes, "%.1f%% of the measurements are off by more than five times their noise%s.",
            100 * residuals.outliers,
            job->options.loss == PB_LOSS_SQUARED
                ? "; if those are outliers, use the Huber or Cauchy loss"
                : ", and count for little");
    const pb_channel *worst = NULL;
    for (size_t k = 0; k < result->channel_count; k++) {
        const pb_channel *c = result->channels[k];
        if (c->holdout_error > 2 * c->error && c->holdout_error > 1e-6 * job->channels[k].spread &&
            (!worst || c->holdout_error * worst->error > worst->holdout_error * c->error))
            worst = c;
    }
    if (worst)
        SAY(job, notes,
            "The held-out trials fit worse than the others: %s is off by %.3g in them, against "
            "%.3g.",
            worst->name, worst->holdout_error, worst->error);
}

pb_status summarize_findings(const fit *problem, scatter residuals, pb_identify_result *result)
{
    setting *job = problem->job;
    bool *marks = ARENA_ARRAY(&job->memory, bool, problem->unknown_count);
    TRY(check_memory(job));
    note_estimates(problem, result, marks, has_no_effect, "No effect on what was measured", "");
    note_estimates(problem, result, marks, is_on_bound, "On a bound",
                   " The best value may lie beyond it.");
    note_estimates(problem, result, marks, is_vague,
                   "Barely fixed, with an error above the value itself", "");
    note_flat_bodies(problem, result, marks);
    note_ending(problem, result);
    if (result->ending != PB_ENDING_INTERRUPTED) note_residuals(job, residuals, result);
    result->notes = job->notes.items;
    result->note_count = job->notes.count;
    result->warnings = job->warnings.items;
    result->warning_count = job->warnings.count;
    return check_memory(job);
}
