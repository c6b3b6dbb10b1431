#include "tests/support/differences.h"

#include <stdio.h>
#include <stdlib.h>

static const double TOLERANCE = 1e-6;

// Steps are relative to an entry, or to LEAST_SCALE. Over the first, round-off in a loss of size 1
// gives some 1e-11.
static const double STEPS[] = {1e-5, 1e-6, 1e-4, 1e-7, 3e-6, 3e-5}, LEAST_SCALE = 0.1,
                    ROUND_OFF = 1e-10;

double weigh(loss *l, double result)
{
    const double weight = random_weight(&l->weights);
    l->value += weight * result;
    l->size += fabs(weight * result);
    l->count++;
    return weight;
}

void weigh_all(loss *l, const double *results, double *results_bar, size_t count)
{
    for (size_t i = 0; i < count; i++) results_bar[i] = weigh(l, results[i]);
}

wide weigh_wide(loss *l, wide result)
{
    for (int lane = 0; lane < WIDE_LANES; lane++) result[lane] = weigh(l, result[lane]);
    return result;
}

vec3 weigh_vec3(loss *l, vec3 result)
{
    return weigh_wide(l, result) * vec3_make(1, 1, 1);
}

mat3 weigh_mat3(loss *l, mat3 result)
{
    result.x = weigh_vec3(l, result.x);
    result.y = weigh_vec3(l, result.y);
    result.z = weigh_vec3(l, result.z);
    return result;
}

spatial weigh_spatial(loss *l, spatial result)
{
    result.angular = weigh_vec3(l, result.angular);
    result.linear = weigh_vec3(l, result.linear);
    return result;
}

static loss evaluate(const adjoint_check *check, const double *x, double *x_bar, bool needs_adjoint)
{
    loss l = {.weights = {1}, .needs_adjoint = needs_adjoint};
    check->pair(check->context, x, x_bar, &l);
    return l;
}

typedef struct {
    const adjoint_check *check;
    loss center;
    double *x, *unused_bar;
} probe;

static double change_at(const probe *p, size_t i, double step)
{
    p->x[i] = p->check->x[i] + step;
    const loss moved = evaluate(p->check, p->x, p->unused_bar, false);
    p->x[i] = p->check->x[i];
    return moved.count == p->center.count ? moved.value - p->center.value : NAN;
}

// Both formulas are of second order.
static double difference(const probe *p, size_t i, double step)
{
    if (p->check->lower && p->x[i] - step < p->check->lower[i])
        return (4 * change_at(p, i, step) - change_at(p, i, 2 * step)) / (2 * step);
    return (change_at(p, i, step) - change_at(p, i, -step)) / (2 * step);
}

static bool entry_agrees(const probe *p, size_t i, double adjoint)
{
    const double scale = larger(fabs(p->x[i]), LEAST_SCALE);
    const double allowed = TOLERANCE * fabs(adjoint) + ROUND_OFF * (p->center.size + 1e-3) / scale;
    double found[COUNT(STEPS)];
    for (size_t k = 0; k < COUNT(STEPS); k++) {
        found[k] = difference(p, i, STEPS[k] * scale);
        if (fabs(found[k] - adjoint) <= allowed) return true;
    }
    // Where the loss bends sharply, the first two give a difference of higher order (Richardson).
    const double gain = STEPS[0] * STEPS[0] / (STEPS[1] * STEPS[1]);
    if (fabs((gain * found[1] - found[0]) / (gain - 1) - adjoint) <= allowed) return true;
    entry_name entry;
    if (p->check->name_entry)
        entry = p->check->name_entry(p->check->context, i);
    else
        (void)snprintf(entry.text, sizeof entry.text, "x[%zu]", i);
    print_error("%s: at %s = %g the adjoint is %.10g, and differences %.10g %.10g %.10g %.10g\n",
                p->check->name, entry.text, p->x[i], adjoint, found[0], found[1], found[2],
                found[3]);
    return false;
}

void assert_adjoint(const adjoint_check *check)
{
    const size_t count = check->count;
    double *x = calloc(4 * count, sizeof *x);
    require(x, "out of memory");
    double *x_bar = x + count, *added_bar = x + 2 * count;
    numbers_copy(x, check->x, count);
    const probe p = {check, evaluate(check, x, x_bar, true), x, x + 3 * count};
    for (size_t i = 0; i < count; i++) added_bar[i] = 1;
    (void)evaluate(check, x, added_bar, true);

    size_t wrong = 0, overwritten = 0, effects = 0;
    for (size_t i = 0; i < count; i++) {
        if (check->is_held && check->is_held[i]) continue;
        wrong += !entry_agrees(&p, i, x_bar[i]);
        overwritten += !(fabs(added_bar[i] - 1 - x_bar[i]) <= 1e-9 * (1 + fabs(x_bar[i])));
        effects += x_bar[i] != 0;
    }
    if (check->gradient) numbers_copy(check->gradient, x_bar, count);
    free(x);
    require(wrong == 0, "%s: %zu of %zu entries are wrong", check->name, wrong, count);
    require(overwritten == 0, "%s: %zu cotangents are not added to", check->name, overwritten);
    require(effects > 0, "%s: the loss depends on nothing", check->name);
}
