#include "src/sph/sweeps.h"

#include "src/sph/pairs.h"

// A mean excess that no liquid has.
#define HOPELESS_EXCESS 0.05

// Of the tolerance: with less excess, the next substep may take fewer sweeps.
#define EASY_SHARE 0.6

// A clump may have eigenvalues beyond the bound, which momentum would blow up. It is dropped when
// a sweep multiplies the excess by this.
#define RESTART_GROWTH 1.2

typedef struct {
    const sph_work *work;
    int solve, number;
    sweep_rule rule;
    lanes *efforts, *previous, *rates;
    double *excesses; // each group's sum of the positive ones
    sph_pressures found;
} sweep_pass;

static void sweep_groups(const void *context, int first, int end)
{
    const sweep_pass *pass = context;
    const sph_work *work = pass->work;
    const bool is_surveyed = pass->number == 0 && pass->solve == DIVERGENCE_SOLVE;
    const sph_row *velocities = pass->number ? work->swept : sweep_start(work, pass->solve);
    for (int group = first; group < end; group++) {
        const lanes rate = is_surveyed ? work->rates[group] : sph_rate(work, velocities, group);
        const lanes effort = pass->number ? pass->efforts[group] : LANES_ZERO;
        const lanes excess = sweep_excess(work, pass->solve, group, rate, effort);
        const lanes previous = pass->number ? pass->previous[group] : LANES_ZERO;
        const lanes next =
            lanes_ramp(sweep_trial(pass->rule, excess, effort, previous), pass->rule.width);
        pass->rates[group] = rate;
        pass->previous[group] = effort;
        pass->efforts[group] = next;
        pass->excesses[group] = lanes_sum(lanes_where(excess > 0, excess));
        sph_set_push(work, group, push_of_effort(work, group, next));
    }
}

static void add_pressures(const void *context, int first, int end)
{
    const sweep_pass *pass = context;
    for (int group = first; group < end; group++) {
        const lanes push = push_of_effort(pass->work, group, pass->efforts[group]);
        pass->found.pushes[group] += push;
        pass->found.pressures[group] += push / pass->work->crossing;
    }
}

static double mean_excess(const sweep_pass *pass)
{
    double sum = 0;
    for (int group = 0; group < pass->work->group_count; group++) sum += pass->excesses[group];
    return sum / pass->work->frame->points.count;
}

static sph_particle greatest_of(const sph_work *work, const lanes *numbers)
{
    int greatest = 0;
    for (int slot = 1; slot < work->frame->points.count; slot++)
        if (SLOT_OF(numbers, slot) > SLOT_OF(numbers, greatest)) greatest = slot;
    return sph_particle_in(work->model, work->frame, greatest);
}

static pb_status refuse_excess(const sweep_pass *pass, double mean, pb_error *error)
{
    const sph_particle own = greatest_of(pass->work, pass->efforts);
    return error_set(error, PB_ERROR_DIVERGED,
                     "%d sweeps leave the liquid compressed by %.3g%%, most of all at particle %zu "
                     "of '%s': use more substeps, give it room, or set its particles a spacing "
                     "apart",
                     pass->number, 100 * mean, own.number, sph_body_name(own.body));
}

// The solve takes the density as linear in the substep. Where the last one met its tolerance and
// the liquid is compressed all the same, the substep is too long for that.
static pb_status check_promise(const sph_work *work, const double *state, pb_error *error)
{
    const double tolerance = sweep_settings_of(work, DENSITY_SOLVE)->tolerance;
    if (state[work->model->sweeps + DENSITY_SOLVE] == 0 ||
        state[work->model->excesses + DENSITY_SOLVE] > tolerance)
        return PB_OK;
    lanes sum = LANES_ZERO;
    for (int group = 0; group < work->group_count; group++)
        sum += lanes_where(work->fullness[group] > 1, work->fullness[group] - 1);
    const double mean = lanes_sum(sum) / work->frame->points.count;
    if (mean <= tolerance + HOPELESS_EXCESS) return PB_OK;
    const sph_particle own = greatest_of(work, work->fullness);
    return error_set(error, PB_ERROR_DIVERGED,
                     "one substep has compressed the liquid by %.3g%%, most of all at particle %zu "
                     "of '%s', so it is far above the CFL limit: use more substeps, or give the "
                     "liquid's speed=",
                     100 * mean, own.number, sph_body_name(own.body));
}

// Gives the pass rates of its own, in the frame. False if there is no memory.
static bool record_sweep(sweep_pass *pass, int age, arena *memory, sph_sweep ***end)
{
    sph_sweep *sweep = ARENA_ARRAY(memory, sph_sweep, 1);
    pass->rates = ARENA_ARRAY(memory, lanes, pass->work->group_count);
    if (!sweep || !pass->rates) return false;
    *sweep = (sph_sweep){NULL, pass->rates, age};
    **end = sweep;
    *end = &sweep->next;
    return true;
}

// If the tolerance alone ended the density solve, a pool would take few sweeps and many by turns,
// and its pressure would swing with them. So the count falls slowly, and only while the excess is
// small.
static int least_sweeps(const sph_work *work, int solve, const double *state)
{
    const sph_sweep_settings *settings = sweep_settings_of(work, solve);
    if (solve != DENSITY_SOLVE) return settings->least;
    const int last = (int)clamp(state[work->model->sweeps + solve], 0, settings->most);
    const bool is_easy = state[work->model->excesses + solve] < EASY_SHARE * settings->tolerance;
    const int least = is_easy ? last - 1 - last / 16 : last;
    return least > settings->least ? least : settings->least;
}

pb_status sph_sweeps(const sph_work *work, int solve, const solver_context *context,
                     sph_sweep_list *taken, sph_pressures found, vec3 *velocities)
{
    const sph_sweep_settings *settings = sweep_settings_of(work, solve);
    if (settings->most == 0) return PB_OK;
    sweep_pass pass = {work, solve, .found = found};
    pass.efforts = ARENA_ARRAY(context->scratch, lanes, work->group_count);
    pass.previous = ARENA_ARRAY(context->scratch, lanes, work->group_count);
    pass.rates = ARENA_ARRAY(context->scratch, lanes, work->group_count);
    pass.excesses = ARENA_ARRAY(context->scratch, double, work->group_count);
    if (context->scratch->failed) return error_no_memory(context->error);

    double *state = context->values.of[PB_STATE];
    if (solve == DENSITY_SOLVE) TRY(check_promise(work, state, context->error));
    const int least = least_sweeps(work, solve, state);
    sph_sweep **end = &taken->first;
    double mean = INFINITY;
    for (int age = 0;;) {
        if (context->is_recorded && !record_sweep(&pass, age, context->frame, &end))
            return error_no_memory(context->error);
        pass.rule = sweep_rule_of(work, solve, age);
        for_sph_groups(work, sweep_groups, &pass);
        const double before = mean;
        mean = mean_excess(&pass);
        if (++pass.number == settings->most ||
            (pass.number >= least && mean <= settings->tolerance))
            break;
        age = mean > RESTART_GROWTH * before && mean > settings->tolerance ? 0 : age + 1;
        sph_push_rows(work, sweep_start(work, solve));
    }
    state[work->model->sweeps + solve] = taken->count = pass.number;
    state[work->model->excesses + solve] = mean;
    if (solve == DENSITY_SOLVE && settings->least < settings->most &&
        mean > settings->tolerance + HOPELESS_EXCESS)
        return refuse_excess(&pass, mean, context->error);
    sph_push_vectors(work, velocities);
    for_sph_groups(work, add_pressures, &pass);
    return PB_OK;
}
