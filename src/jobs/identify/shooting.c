#include "src/jobs/identify/shooting.h"

#include "src/jobs/identify/clouds.h"
#include "src/jobs/identify/unknowns.h"

enum { STEPS_BETWEEN_WATCHES = 64 };

pb_status worker_restore(const fit *problem, worker *w, const double *whole)
{
    const setting *job = problem->job;
    if (w->tape) pb_tape_clear(w->tape);
    TRY(pb_sim_restore(w->sim, whole, pb_model_state_length(job->model), &w->error));
    return pack_set(&job->parameters, w->sim, problem->parameters, &w->error);
}

static pb_status set_inputs(const setting *job, worker *w, const trial *t, long step)
{
    const double *logged = t->inputs + (size_t)step * t->input_count;
    for (size_t k = 0; k < t->input_count; k++) w->inputs[t->input_places[k]] = logged[k];
    return pack_set(&job->inputs, w->sim, w->inputs, &w->error);
}

// Between two steps a channel goes in a straight line.
static void sample(const setting *job, const worker *w, double lag, double *row)
{
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        const double *now = w->observed + c->place,
                     *earlier = lag > 0 ? w->earlier + c->place : now;
        if (c->is_turn) {
            const quat a = quat_normalize(wide_load(now)), b = quat_normalize(wide_load(earlier));
            wide_store(row + c->column,
                       quat_normalize((1 - lag) * a + copysign(lag, wide_sum(a * b)) * b));
        } else if (!c->is_cloud) {
            row[c->column] = *now + lag * (*earlier - *now);
        }
    }
}

static pb_status observe(const setting *job, worker *w, const follower *along)
{
    double *spare = w->earlier;
    w->earlier = w->observed;
    w->observed = spare;
    TRY(pack_get(&job->observed, w->sim, w->observed, &w->error));
    return along->observed ? along->observed(along->context) : PB_OK;
}

static pb_status take_steps(setting *job, worker *w, const segment *part, double *simulated,
                            const follower *along, long *reached)
{
    const trial *t = part->owner;
    size_t row = part->first_row;
    for (long step = part->first_step;; step++) {
        *reached = step;
        TRY(set_inputs(job, w, t, step));
        if (row < part->end_row && t->row_steps[row] - (t->row_lags[row] > 0) <= step)
            TRY(observe(job, w, along));
        for (; row < part->end_row && t->row_steps[row] == step; row++) {
            sample(job, w, t->row_lags[row], simulated + row * job->row_width);
            TRY(clouds_sample(job, w, t, row, simulated + row * job->row_width));
            if (along->sampled) TRY(along->sampled(along->context, row));
        }
        if (step == part->end_step) return PB_OK;
        const bool is_due =
            job->has_other_states || step % STEPS_BETWEEN_WATCHES == STEPS_BETWEEN_WATCHES - 1;
        if (is_due && worker_should_stop(job, w))
            return error_set(&w->error, PB_ERROR_INTERRUPTED, "interrupted");
        if (along->stepping) TRY(along->stepping(along->context));
        TRY(pb_step(w->sim, &w->error));
    }
}

pb_status shoot(const fit *problem, worker *w, const segment *part, const attempt *into,
                const follower *along)
{
    setting *job = problem->job;
    w->observed = ARENA_ARRAY(&w->memory, double, job->observed.length);
    w->earlier = ARENA_ARRAY(&w->memory, double, job->observed.length);
    w->inputs = arena_copy(&w->memory, job->scene_inputs, sizeof(double) * job->inputs.length);
    const size_t cloud_cells = part->owner->clouds ? part->owner->row_count * job->row_width : 0;
    w->slopes = ARENA_ZEROED(&w->memory, double *, cloud_cells);
    if (w->memory.failed) return error_no_memory(&w->error);

    long reached = part->first_step;
    pb_status status = worker_restore(problem, w, part->whole);
    if (status == PB_OK)
        status =
            pack_set(&job->states, w->sim, state_at(job, into->starts, part->index), &w->error);
    if (status == PB_OK)
        status =
            take_steps(job, w, part, into->simulated, along ? along : &(follower){0}, &reached);
    if (status == PB_OK)
        return pack_get(&job->states, w->sim, state_at(job, into->ends, part->index), &w->error);
    error_prefix(&w->error, "%.300s, at %g s: ", part->owner->name,
                 (double)reached * pb_model_timestep(job->model));
    return status;
}

static pb_status shoot_item(const fit *problem, worker *w, size_t item, void *is_next)
{
    const segment *part = &problem->segments[item];
    return shoot(problem, w, part, *(bool *)is_next ? &part->owner->next : &part->owner->now, NULL);
}

pb_status shoot_all(const fit *problem, team_share segments, bool is_next)
{
    unknowns_apply(problem, is_next ? problem->next_values : problem->values);
    return workers_run(problem, segments, shoot_item, NULL, &is_next);
}

segment whole_trial(trial *t)
{
    return (segment){
        .owner = t, .end_step = t->steps, .end_row = t->row_count, .whole = t->segments->whole};
}

pb_status share_motions(const fit *problem)
{
    setting *job = problem->job;
    if (job->group.given.count == 1) return PB_OK;
    size_t *offsets = ARENA_ZEROED(&job->memory, size_t, problem->trial_count + 1);
    double *starts = new_numbers(job, problem->segment_count * job->states.length);
    TRY(check_memory(job));
    for (size_t i = 0; i < problem->trial_count; i++) {
        attempt *now = &problem->trials[i].now;
        const size_t length = problem->trials[i].segment_count * job->states.length;
        offsets[i + 1] = offsets[i] + length;
        numbers_copy(starts + offsets[i], now->starts, length);
        now->starts = starts + offsets[i];
    }
    TRY(gather_trials(problem, starts, 0, offsets));
    return shoot_all(problem, (team_share){0, problem->segment_count}, false);
}
