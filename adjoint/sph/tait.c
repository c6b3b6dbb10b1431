#include "adjoint/sph/tait.h"

#include "adjoint/math/lanes_ramp.h"
#include "adjoint/sph/pairs.h"
#include "src/sph/tait.h"

typedef struct {
    const sph_work_bar *bar;
    const vec3 *velocities_bar;
    sph_row *rate_probes;
} tait_pass;

// Returns the rate's cotangent.
INLINED lanes tait_law_adjoint(const sph_work *work, int group, lanes push_bar, sph_group_bar *bar)
{
    const tait_law law = tait_law_of(work, group);
    const lanes pressure_bar = bar->pressure + law.conversion * push_bar;
    const lanes ahead_bar = lanes_ramp_adjoint(
        law.ahead, TAIT_RAMP_WIDTH, (real)TAIT_POWER * law.stiffness * law.sixth * pressure_bar);
    const lanes damping_bar = law.slowness * work->rates[group] * ahead_bar;
    const lanes root_bar = law.damping * damping_bar / -2; // of the logarithm under the root
    bar->fullness += ahead_bar - 2 * law.conversion * law.pressure * push_bar *
                                     lanes_inverse_or_zero(work->fullness[group]);
    bar->stiffness += (law.pressure * pressure_bar + root_bar) / law.stiffness;
    bar->lightness += root_bar / work->lightness[group];
    bar->damping += damping_bar;
    return law.damping * law.slowness * ahead_bar;
}

static void probe_pushes(const void *context, int first, int end)
{
    const tait_pass *pass = context;
    const sph_work *work = pass->bar->work;
    for (int group = first; group < end; group++) {
        const tait_law law = tait_law_of(work, group);
        sph_store(pass->bar->probes, group,
                  push_probe(work, group, law.conversion * law.pressure,
                             sph_load_vectors(pass->velocities_bar, group)));
    }
}

static void press_groups_adjoint(const void *context, int first, int end)
{
    const tait_pass *pass = context;
    const sph_work *work = pass->bar->work;
    for (int group = first; group < end; group++) {
        sph_group_bar *own = &pass->bar->groups[group];
        const lanes push_bar =
            own->push + sph_push_adjoint(pass->bar, pass->bar->probes, group, NULL);
        const lanes rate_bar = tait_law_adjoint(work, group, push_bar, own);
        sph_store(pass->rate_probes, group,
                  rate_probe(work, group, sph_load(work->motions, group), rate_bar));
    }
}

static void rates_adjoint(const void *context, int first, int end)
{
    const tait_pass *pass = context;
    for (int group = first; group < end; group++) {
        const sph_lanes motion_bar = sph_rate_adjoint(pass->bar, pass->rate_probes, group);
        sph_group_bar *own = &pass->bar->groups[group];
        own->motion = sph_sum(own->motion, motion_bar);
    }
}

bool sph_tait_adjoint(const sph_work_bar *bar, const vec3 *velocities_bar, arena *scratch)
{
    const tait_pass pass = {bar, velocities_bar,
                            ARENA_ARRAY(scratch, sph_row, LANES * bar->work->group_count)};
    if (!pass.rate_probes) return false;
    for_sph_groups(bar->work, probe_pushes, &pass);
    for_sph_groups(bar->work, press_groups_adjoint, &pass);
    for_sph_groups(bar->work, rates_adjoint, &pass);
    return true;
}
