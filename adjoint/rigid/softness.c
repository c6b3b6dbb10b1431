#include "adjoint/rigid/softness.h"

static bool is_within_impedances(double x)
{
    return x >= LEAST_IMPEDANCE && x <= MOST_IMPEDANCE;
}

// `end_bar` is what the reference gains gave.
static void impedance_adjoint(softness given, const impedance *d, double value_bar, double end_bar,
                              softness *given_bar)
{
    const double *solimp = given.solimp;
    double *solimp_bar = given_bar->solimp;
    if (is_within_impedances(solimp[0])) solimp_bar[0] += value_bar * (1 - d->rise);
    if (is_within_impedances(solimp[1])) solimp_bar[1] += value_bar * d->rise + end_bar;
    if (!d->is_curved) return;

    // The upper curve runs backwards in x, the midpoint and the rise alike: the signs cancel.
    const double rise_bar = value_bar * (d->end - d->start);
    const double x_bar = rise_bar * d->power * d->curve / (d->ratio * d->span);
    given_bar->violation += x_bar * copysign(1 / d->width, given.violation);
    solimp_bar[2] -= x_bar * d->x / d->width;
    if (is_within_impedances(solimp[3]))
        solimp_bar[3] += rise_bar * (1 - d->power) * d->curve / d->span;
    if (solimp[4] >= 1)
        solimp_bar[4] += (d->is_upper ? -rise_bar : rise_bar) * d->curve * log(d->ratio);
}

// Returns end_bar.
static double reference_gains_adjoint(const double solref[2], double least_time, double end,
                                      spring_damper gains, spring_damper gains_bar,
                                      double solref_bar[2])
{
    const double stiffness_work = gains_bar.stiffness * gains.stiffness;
    const double scale_work = -2 * stiffness_work - gains_bar.damping * gains.damping;
    if (solref[0] <= 0) {
        solref_bar[0] -= gains_bar.stiffness / (end * end);
        solref_bar[1] -= gains_bar.damping / end;
    } else {
        if (solref[0] >= least_time) solref_bar[0] += scale_work / solref[0];
        solref_bar[1] -= 2 * stiffness_work / solref[1];
    }
    return scale_work / end;
}

void softness_law_adjoint(softness given, double least_time, row_law law_bar, softness *given_bar)
{
    const impedance d = impedance_at(given.solimp, given.violation);
    const spring_damper gains = reference_gains(given.solref, least_time, d.end);
    const double compliance = given.inverse_weight * (1 - d.value);

    const double stiffness_bar = law_bar.stiffness + law_bar.spring * given.violation;
    double value_bar = stiffness_bar * gains.stiffness;
    given_bar->violation += law_bar.spring * gains.stiffness * d.value;
    if (compliance > TINY * d.value) {
        const double weight_work = law_bar.weight * d.value / compliance;
        given_bar->inverse_weight -= weight_work / given.inverse_weight;
        value_bar += weight_work / (d.value * (1 - d.value));
    }
    const spring_damper gains_bar = {stiffness_bar * d.value, law_bar.damping};
    const double end_bar = reference_gains_adjoint(given.solref, least_time, d.end, gains,
                                                   gains_bar, given_bar->solref);
    impedance_adjoint(given, &d, value_bar, end_bar, given_bar);
}
