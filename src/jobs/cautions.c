#include "src/jobs/cautions.h"

#include <math.h>

#include "src/jobs/verdicts.h"

// A field with less of the whole gradient than this may owe most of it to the steps, harmlessly.
#define LEAST_SHARE 0.01

#define ADVISED_GROWTH 100.0

enum { MOST_CAUTIONS = 2 };

static gradient_shift whole_shift(const experiment *test, const gradient_shift *shifts)
{
    gradient_shift whole = {0};
    for (const gradient_shift *s = shifts; s < shifts + test->options.wrt_count; s++)
        whole = (gradient_shift){hypot(whole.own, s->own), hypot(whole.finer, s->finer),
                                 hypot(whole.difference, s->difference)};
    return whole;
}

// Such as "it changes by 93%", or NULL if neither the whole gradient nor a field's changes much.
static const char *describe_change(const experiment *test, const gradient_shift *shifts,
                                   arena *memory)
{
    const gradient_shift whole = whole_shift(test, shifts);
    if (gradient_shift_share(whole, test) > TRUSTED_CHANGE)
        return arena_format(memory, "it changes by %.0f%%",
                            100 * gradient_shift_share(whole, test));
    const gradient_shift *worst = NULL;
    for (const gradient_shift *s = shifts; s < shifts + test->options.wrt_count; s++)
        if (gradient_shift_share(*s, test) > TRUSTED_FIELD_CHANGE &&
            s->difference > (worst ? worst->difference : LEAST_SHARE * whole.own))
            worst = s;
    if (!worst) return NULL;
    return arena_format(memory, "in %s it changes by %.0f%%",
                        pb_model_field_info(test->model, test->options.wrt[worst - shifts])->name,
                        100 * gradient_shift_share(*worst, test));
}

static const char *substep_caution(const experiment *test, const refinement *finer, arena *memory,
                                   const char *opening)
{
    const int own = pb_model_substeps(test->model), other = pb_model_substeps(finer->model);
    const char *when = other == 2 * own
                           ? "when the substep is halved"
                           : arena_format(memory, "with %d substeps in place of %d", other, own);
    if (!when) return NULL;
    if (finer->failure)
        return arena_format(memory, "%s: %s it cannot be taken at all (%s).", opening, when,
                            finer->failure);
    const char *change = describe_change(test, finer->shifts, memory);
    if (!change) return NULL;
    if (isfinite(pb_model_stable_substep(test->model)))
        return arena_format(
            memory,
            "%s: %s %s. The finest motion of particles or vertices depends on the substep, and a "
            "random loss on their states is made of that. Observe what your own loss reads, such "
            "as NAME.com or a target's distance. If that changes as much, use smaller cells for "
            "MPM or more substeps for other bodies, and keep the same substeps in fitting and in "
            "use.",
            opening, change, when);
    return arena_format(
        memory,
        "%s: %s %s, so it tells more of the steps than of the physics. If "
        "bodies collide, soften the onset of contact over the depth that they sink in, with an "
        "option such as softening=0.02. More substeps help a stiff or fast motion, and averaging "
        "over perturbed rollouts helps with what is left.",
        opening, change, when);
}

static const char *growth_caution(const pb_gradcheck_result *report, arena *memory,
                                  const char *opening)
{
    const double growth = report->adjoint_growth;
    if (growth <= TRUSTED_GROWTH) return NULL;
    const double share = log(ADVISED_GROWTH) / log(fmin(growth, 1e250)); // at a steady rate
    const char *how =
        isinf(growth) ? "overflows" : arena_format(memory, "grows %.0e times", growth);
    return arena_format(
        memory,
        "%s: the adjoint %s on its way back, as in a chaotic or unstable motion, so "
        "the gradient holds only for tiny changes. Take shorter horizons, of about "
        "%.0f steps, as multiple shooting does, or average over perturbed rollouts.",
        opening, how ? how : "", ceil(share * (double)report->steps));
}

pb_status cautions_weigh(experiment *test, const refinement finer[REFINEMENT_COUNT], arena *memory,
                         pb_gradcheck_result *report)
{
    double *norms = ARENA_ARRAY(memory, double, report->steps + 1);
    const char **cautions = ARENA_ARRAY(memory, const char *, MOST_CAUTIONS);
    if (!norms || !cautions) return error_no_memory(test->error);
    TRY(adjoint_norms_measure(test, norms));
    report->adjoint_norms = norms;
    report->adjoint_growth = adjoint_growth(norms, report->steps);
    report->substep_change = gradient_shift_share(whole_shift(test, finer[HALVED].shifts), test);

    const bool is_exact = !test->gradient_warning && !rows_with_verdict(report, PB_VERDICT_WRONG);
    const char *opening = is_exact ? "The gradient is exact, but not to be trusted"
                                   : "Even an exact gradient could not be trusted here";
    const char *growth = growth_caution(report, memory, opening);
    if (growth) opening = "Nor has the gradient converged";
    const char *substep = NULL;
    for (int k = 0; k < REFINEMENT_COUNT && !substep; k++)
        substep = substep_caution(test, &finer[k], memory, opening);
    report->cautions = cautions;
    if (growth) cautions[report->caution_count++] = growth;
    if (substep) cautions[report->caution_count++] = substep;
    return memory->failed ? error_no_memory(test->error) : PB_OK;
}
