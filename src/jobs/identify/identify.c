// The stages of pb_identify: read, guess, fit, score the held-out trials, and sum up.
#include <stdlib.h>

#include "src/io/sources.h"
#include "src/jobs/clock.h"
#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/guess.h"
#include "src/jobs/identify/marquardt.h"
#include "src/jobs/identify/quasi_newton.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/summary.h"
#include "src/jobs/identify/trials.h"
#include "src/jobs/identify/uncertainty.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/random.h"
#include "src/jobs/report/page.h"
#include "src/jobs/states.h"

enum { MOST_DENSE_UNKNOWNS = 1000 };

typedef struct {
    pb_identify_result result; // first, so that pb_identify_free finds the rest
    setting job;
    fit problem, held_out;
    const recording *logs;
    normal_equations equations, held_equations;
    bool is_linearized; // the equations are those of the final point
    bool *is_idle;      // by unknown
} identification;

static pb_status check_options(const pb_identify_options *o, pb_error *error)
{
    if ((o->data_count && !o->data) || (o->holdout_count && !o->holdout) ||
        (o->fit_count && !o->fit) || (o->tie_count && !o->tie) ||
        (o->log_scale_count && !o->log_scale) || (o->bounds_count && !o->bounds) ||
        (o->prior_count && !o->priors) || (o->mapping_count && !o->mappings) ||
        (o->ignore_count && !o->ignore) || (o->weight_count && !o->weights) ||
        (o->value_count && !o->values) || (o->cloud_count && !o->clouds))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a list in the options has a count, but is NULL");
    if (o->data_count + o->cloud_count == 0)
        return error_set(error, PB_ERROR_ARGUMENT, "there are no data to fit");
    if (!(o->rate >= 0 && o->rate < INFINITY && o->segment >= 0 && o->continuity >= 0 &&
          o->continuity <= 1e100) ||
        o->iterations < 0)
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "the rate, the segment, the continuity and the iterations must be positive numbers");
    if ((unsigned)o->start > PB_START_SCENE || (unsigned)o->loss > PB_LOSS_CAUCHY ||
        (unsigned)o->distance > PB_DISTANCE_DENSITY)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the start, the loss or the distance is none of its kinds");
    if (o->method && o->method != PB_METHOD_LM && o->method != PB_METHOD_LBFGS)
        return error_set(error, PB_ERROR_ARGUMENT, "the method of a fit is lm or lbfgs");
    return PB_OK;
}

static pb_status describe_states(setting *job)
{
    for (pb_field field = 0; field < pb_model_field_count(job->model); field++) {
        const field_entry first = {field, pb_model_field_info(job->model, field), 0};
        if (first.info->role != PB_STATE || first.info->length == 0 || !state_is_rigid(first.info))
            continue;
        pack_place(&job->memory, &job->states, first);
        pack_place(&job->memory, &job->observed, first);
    }
    job->has_other_states = has_other_states(job->model);
    job->space = chart_new(&job->memory, &job->states);
    job->scene_whole = new_numbers(job, pb_model_state_length(job->model));
    TRY(check_memory(job));
    if (job->states.length == 0 && !job->has_other_states)
        return error_set(job->error, PB_ERROR_ARGUMENT, "nothing in the scene can move");
    if (job->has_other_states && job->options.method == PB_METHOD_LM)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "Levenberg-Marquardt needs a scene of rigid bodies alone");
    if (job->has_other_states && job->options.segment > 0 && isfinite(job->options.segment))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "segments need a scene of rigid bodies alone, since no measurement gives "
                         "each particle or vertex: fit whole trials, or cut the logs short");
    return PB_OK;
}

static uint64_t mixed_with(uint64_t sum, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        sum = random_bits(&(random_stream){sum + bits});
    }
    return sum;
}

// A stale copy of a file on another machine would spoil the sums in silence.
static pb_status compare_ranks(identification *all)
{
    setting *job = &all->job;
    if (job->group.given.count == 1) return PB_OK;
    TRY(team_check_same(&job->group, sources_checksum(job->model), "the files of the scene",
                        job->error));
    uint64_t sum = mixed_with(0, all->problem.values, all->problem.unknown_count);
    for (const recording *log = all->logs;
         log < all->logs + all->problem.trial_count + all->held_out.trial_count; log++) {
        sum = mixed_with(sum, log->times, log->table.row_count);
        for (size_t i = 0; i < log->count; i++)
            sum = mixed_with(sum, log->items[i].values, log->table.row_count);
        for (const cloud_track *t = log->tracks; t < log->tracks + log->track_count; t++)
            for (size_t row = 0; row < t->count; row++)
                sum = mixed_with(sum, t->clouds[row].points, 3 * t->clouds[row].count);
    }
    return team_check_same(&job->group, sum, "the logs or the start values", job->error);
}

static pb_status pose(identification *all)
{
    setting *job = &all->job;
    TRY(check_options(&job->options, job->error));
    if (job->options.report && job->group.given.rank == 0)
        TRY(page_check_path(job->options.report, job->error));
    TRY(describe_states(job));
    TRY(workers_new(job));
    TRY(pb_sim_save(job->workers->sim, job->scene_whole, pb_model_state_length(job->model),
                    job->error));
    TRY(unknowns_read(&all->problem, job->workers->sim));
    all->held_out.parameters = all->problem.parameters;
    all->is_idle = ARENA_ZEROED(&job->memory, bool, all->problem.unknown_count);
    return trials_read(&all->problem, &all->held_out, job->workers->sim, &all->logs);
}

static pb_status guess(const fit *problem, const recording *logs)
{
    TRY(guess_starts(problem, logs));
    setting *job = problem->job;
    for (trial *t = problem->trials; t < problem->trials + problem->trial_count; t++) {
        numbers_copy(t->before, t->now.simulated, t->row_count * job->row_width);
        t->guessed_starts = arena_copy(&job->memory, t->now.starts,
                                       sizeof(double) * t->segment_count * job->states.length);
    }
    return check_memory(job);
}

static bool has_dense_errors(const identification *all)
{
    return !all->job.has_other_states && (all->problem.unknown_count <= MOST_DENSE_UNKNOWNS ||
                                          all->job.options.method == PB_METHOD_LM);
}

// An interruption ends the search, and is no failure.
static pb_status minimize(identification *all, fit *problem, normal_equations *equations,
                          bool *is_linearized)
{
    const bool is_dense = has_dense_errors(all);
    if (is_dense) TRY(normal_new(problem, equations));
    const pb_status status =
        is_dense && (all->job.options.method != PB_METHOD_LBFGS || problem->unknown_count == 0)
            ? marquardt_minimize(problem, equations, is_linearized)
            : quasi_newton_minimize(problem, all->is_idle);
    if (status == PB_ERROR_INTERRUPTED) all->problem.ending = PB_ENDING_INTERRUPTED;
    return status == PB_ERROR_INTERRUPTED ? PB_OK : status;
}

// Leaves the equations reduced at the final point, for the errors.
static pb_status linearize_result(identification *all)
{
    const fit *problem = &all->problem;
    score final;
    if (!all->is_linearized) TRY(normal_linearize(problem, &all->equations));
    TRY(normal_reduce(problem, &all->equations, 0));
    TRY(score_all(problem, false, false, &final));
    for (size_t i = 0; i < problem->unknown_count; i++)
        all->is_idle[i] = effect_is_round_off(&problem->unknowns[i], problem->values[i],
                                              all->equations.direct_diagonal[i], final.signal);
    return PB_OK;
}

static pb_status search(identification *all)
{
    fit *problem = &all->problem;
    setting *job = &all->job;
    const pb_status guessed = guess(problem, all->logs);
    if (guessed != PB_OK) error_prefix(job->error, "with the start values, ");
    TRY(guessed);
    TRY(gather_trials(problem, NULL, 0, NULL));
    TRY(minimize(all, problem, &all->equations, &all->is_linearized));
    if (problem->ending != PB_ENDING_INTERRUPTED && has_dense_errors(all)) {
        const pb_status status = linearize_result(all);
        if (status == PB_ERROR_INTERRUPTED)
            problem->ending = PB_ENDING_INTERRUPTED;
        else
            TRY(status);
    }
    return PB_OK;
}

// The held-out trials get their start states fitted, with the unknowns and the weights as they are.
static pb_status score_held_out(identification *all)
{
    setting *job = &all->job;
    fit *held_out = &all->held_out;
    unknowns_apply(&all->problem, all->problem.values);
    job->is_finishing = true;
    TRY(guess(held_out, all->logs + all->problem.trial_count));
    job->is_finishing = false;
    bool is_linearized;
    if (held_out->trial_count && job->states.length && all->problem.ending != PB_ENDING_INTERRUPTED)
        TRY(minimize(all, held_out, &all->held_equations, &is_linearized));
    job->is_finishing = true;
    return PB_OK;
}

static pb_status sum_up(identification *all)
{
    fit *problem = &all->problem;
    pb_identify_result *result = &all->result;
    TRY(share_motions(problem));
    TRY(share_motions(&all->held_out));
    if (!problem->losses) {
        score start;
        TRY(score_all(problem, false, false, &start));
        TRY(record_loss(problem, start.loss, 1));
    }
    result->losses = problem->losses;
    result->iterations = problem->iterations;
    result->ending = problem->ending;

    scatter residuals;
    TRY(scatter_measure(problem, &residuals));
    pb_estimate *estimates = summarize_estimates(problem, all->is_idle, result);
    TRY(check_memory(&all->job));
    if (problem->ending != PB_ENDING_INTERRUPTED && has_dense_errors(all) &&
        !isnan(residuals.variance))
        TRY(uncertainty_find(problem, &all->equations, residuals, all->is_idle, estimates, result));
    TRY(summarize_trials(problem, &all->held_out, result));
    return summarize_findings(problem, residuals, result);
}

static pb_status run(identification *all)
{
    const setting *job = &all->job;
    TRY(pose(all));
    TRY(compare_ranks(all));
    TRY(search(all));
    TRY(score_held_out(all));
    TRY(sum_up(all));
    if (!job->options.report || job->group.given.rank != 0) return PB_OK;
    return write_report(&all->problem, &all->held_out, &all->result);
}

pb_identify_result *pb_identify(const pb_model *model, const pb_identify_options *options,
                                pb_error *error)
{
    pb_error failure = {0};
    identification *all = calloc(1, sizeof *all);
    if (!all) {
        (void)error_no_memory(error);
        return NULL;
    }
    setting *job = &all->job;
    *job = (setting){.model = model,
                     .error = &failure,
                     .progress = {.loss = NAN, .seconds_left = NAN},
                     .start_time = clock_seconds()};
    all->problem = (fit){.job = job, .estimates_noise = true};
    all->held_out = (fit){.job = job};
    pb_status status = check_handle(model, "model", &failure);
    if (status == PB_OK)
        status = options_read(&job->options, sizeof job->options, options, &failure);
    if (status == PB_OK) status = team_open(&job->group, job->options.team, &job->memory, &failure);
    if (status == PB_OK) status = team_close(&job->group, run(all), &failure);
    workers_free(job);
    arena_free(&all->equations.memory);
    arena_free(&all->held_equations.memory);
    job->error = NULL;
    if (status == PB_OK) return &all->result;
    if (error) *error = failure;
    pb_identify_free(&all->result);
    return NULL;
}

void pb_identify_free(pb_identify_result *result)
{
    if (!result) return;
    arena_free(&((identification *)result)->job.memory);
    free(result);
}
