// The frame has each sweep's rates. All efforts follow from them without a pass over pairs, and
// each sweep's velocities come with the adjoint of its pushes.
#include "adjoint/sph/sweeps.h"

#include "adjoint/math/lanes_ramp.h"
#include "adjoint/sph/pairs.h"
#include "src/sph/sweeps.h"

typedef struct {
    sweep_rule rule;
    const lanes *rates;
    lanes *efforts; // those that it set
} taken_sweep;

typedef struct {
    const sph_work_bar *bar;
    int solve, count, number;
    taken_sweep *sweeps;
    vec3 *velocities_bar;
    sph_row *rate_probes;

    // What later sweeps give to the efforts of this one, and of the one before it.
    lanes *efforts_bar, *previous_bar;
    sph_lanes *start_bar;
    sph_lanes *changes; // that the pushes of this sweep made, and then those of the one before
} sweep_pass;

// Zero before the first sweep.
INLINED lanes effort_of(const sweep_pass *pass, int number, int group)
{
    return number < 0 ? LANES_ZERO : pass->sweeps[number].efforts[group];
}

INLINED lanes trial_of(const sweep_pass *pass, int number, int group)
{
    const taken_sweep *sweep = &pass->sweeps[number];
    const lanes effort = effort_of(pass, number - 1, group);
    const lanes excess =
        sweep_excess(pass->bar->work, pass->solve, group, sweep->rates[group], effort);
    return sweep_trial(sweep->rule, excess, effort, effort_of(pass, number - 2, group));
}

// Gets ready to reverse the sweep with this number, given the cotangent of its pushes' change.
INLINED void aim_at(const sweep_pass *pass, int number, int group, sph_lanes change_bar)
{
    const sph_work *work = pass->bar->work;
    const lanes push = push_of_effort(work, group, effort_of(pass, number, group));
    sph_store(pass->bar->probes, group, push_probe(work, group, push, change_bar));
    sph_set_push(work, group, push_of_effort(work, group, effort_of(pass, number - 1, group)));
}

static void replay_groups(const void *context, int first, int end)
{
    const sweep_pass *pass = context;
    for (int number = 0; number < pass->count; number++) {
        const taken_sweep *sweep = &pass->sweeps[number];
        for (int group = first; group < end; group++)
            sweep->efforts[group] = lanes_ramp(trial_of(pass, number, group), sweep->rule.width);
    }
    for (int group = first; group < end; group++) {
        pass->efforts_bar[group] = pass->previous_bar[group] = LANES_ZERO;
        pass->start_bar[group] = (sph_lanes){0};
        aim_at(pass, pass->count - 1, group, sph_load_vectors(pass->velocities_bar, group));
    }
}

// Returns the cotangent of the firm excess.
INLINED lanes sweep_give_adjoint(const sweep_pass *pass, int group, lanes excess_bar)
{
    const sph_work *work = pass->bar->work;
    sph_group_bar *own = &pass->bar->groups[group];
    const lanes give = sweep_give(work, group), rate = pass->sweeps[pass->number].rates[group];
    lanes give_bar = -effort_of(pass, pass->number - 1, group) * excess_bar;
    if (pass->solve == DIVERGENCE_SOLVE)
        give_bar -= 2 * (1 - give) * firm_excess(work, pass->solve, group, rate) * excess_bar;
    const lanes product_bar = give_bar / work->compliances[group];
    own->slack += work->lightness[group] * product_bar;
    own->lightness += work->slacks[group] * product_bar;
    own->compliance -= give * product_bar;
    pass->efforts_bar[group] -= give * excess_bar;
    return sweep_firmness(pass->solve, give) * excess_bar;
}

// Returns the rate's cotangent.
INLINED lanes sweep_excess_adjoint(const sweep_pass *pass, int group, lanes excess_bar)
{
    const sph_work *work = pass->bar->work;
    sph_group_bar *own = &pass->bar->groups[group];
    if (work->slacks) excess_bar = sweep_give_adjoint(pass, group, excess_bar);
    if (pass->solve == DENSITY_SOLVE) {
        own->fullness += excess_bar;
        return work->crossing * excess_bar;
    }
    const lanes progress = gate_progress(work->fullness[group]);
    const lanes gate_bar = work->crossing * pass->sweeps[pass->number].rates[group] * excess_bar;
    own->fullness += 6 / (GATE_OPEN - GATE_SHUT) * progress * (1 - progress) * gate_bar;
    return work->crossing * gate_at(progress) * excess_bar;
}

// Returns the pushes' cotangent, and moves the changes one sweep back.
INLINED lanes sweep_push_adjoint(const sweep_pass *pass, int group)
{
    const sph_work_bar *bar = pass->bar;
    if (pass->number < pass->count - 1)
        return sph_push_adjoint(bar, bar->probes, group, &pass->changes[group]);
    if (pass->number > 0) pass->changes[group] = sph_push_change(bar->work, group);
    return sph_push_adjoint(bar, bar->probes, group, NULL) + bar->groups[group].push +
           bar->groups[group].pressure / bar->work->crossing;
}

static void sweep_groups_adjoint(const void *context, int first, int end)
{
    const sweep_pass *pass = context;
    const sph_work *work = pass->bar->work;
    const sweep_rule rule = pass->sweeps[pass->number].rule;
    for (int group = first; group < end; group++) {
        sph_group_bar *own = &pass->bar->groups[group];
        const lanes direct_bar = push_of_effort(work, group, sweep_push_adjoint(pass, group));
        own->compliance -=
            direct_bar * effort_of(pass, pass->number, group) / work->compliances[group];
        const lanes trial_bar = lanes_ramp_adjoint(trial_of(pass, pass->number, group), rule.width,
                                                   pass->efforts_bar[group] + direct_bar);
        pass->efforts_bar[group] = pass->previous_bar[group] + (1 + rule.momentum) * trial_bar;
        pass->previous_bar[group] = -rule.momentum * trial_bar;
        const lanes rate_bar = sweep_excess_adjoint(pass, group, rule.step * trial_bar);
        sph_lanes velocity = sph_load(sweep_start(work, pass->solve), group);
        if (pass->number > 0) velocity = sph_sum(velocity, pass->changes[group]);
        sph_store(pass->rate_probes, group, rate_probe(work, group, velocity, rate_bar));
    }
}

static void rates_adjoint(const void *context, int first, int end)
{
    const sweep_pass *pass = context;
    for (int group = first; group < end; group++) {
        const sph_lanes velocity_bar = sph_rate_adjoint(pass->bar, pass->rate_probes, group);
        const sph_lanes start_bar = sph_sum(pass->start_bar[group], velocity_bar);
        sph_group_bar *own = &pass->bar->groups[group];
        pass->start_bar[group] = start_bar;
        if (pass->number > 0)
            aim_at(pass, pass->number - 1, group, velocity_bar);
        else if (pass->solve == DENSITY_SOLVE)
            sph_add_to_vectors(pass->velocities_bar, group, start_bar);
        else
            own->motion = sph_sum(own->motion, start_bar);
    }
}

static bool take_room(sweep_pass *pass, const sph_sweep *recorded, arena *scratch)
{
    const sph_work *work = pass->bar->work;
    pass->sweeps = ARENA_ARRAY(scratch, taken_sweep, pass->count);
    for (int number = 0; pass->sweeps && number < pass->count; number++) {
        pass->sweeps[number] =
            (taken_sweep){sweep_rule_of(work, pass->solve, recorded->age), recorded->rates,
                          ARENA_ARRAY(scratch, lanes, work->group_count)};
        recorded = recorded->next;
    }
    pass->rate_probes = ARENA_ARRAY(scratch, sph_row, LANES * work->group_count);
    pass->efforts_bar = ARENA_ARRAY(scratch, lanes, work->group_count);
    pass->previous_bar = ARENA_ARRAY(scratch, lanes, work->group_count);
    pass->start_bar = ARENA_ARRAY(scratch, sph_lanes, work->group_count);
    pass->changes = ARENA_ARRAY(scratch, sph_lanes, work->group_count);
    return !scratch->failed;
}

bool sph_sweeps_adjoint(const sph_work_bar *bar, int solve, arena *scratch, vec3 *velocities_bar)
{
    const sph_work *work = bar->work;
    const sph_sweep_list *taken = &work->frame->sweeps[solve];
    if (taken->count == 0) return true;
    const arena_mark mark = arena_position(scratch);
    sweep_pass pass = {bar, solve, taken->count, .velocities_bar = velocities_bar};
    if (!take_room(&pass, taken->first, scratch)) return false;
    for_sph_groups(work, replay_groups, &pass);
    for (pass.number = pass.count - 1; pass.number >= 0; pass.number--) {
        for_sph_groups(work, sweep_groups_adjoint, &pass);
        for_sph_groups(work, rates_adjoint, &pass);
    }
    arena_rewind(scratch, mark);
    return true;
}
