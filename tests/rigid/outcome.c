#include "tests/rigid/outcome.h"

#include <math.h>

#include "pullback/sim.h"

static double run(const outcome *o)
{
    pb_model *model = load_scene(o->scene, o->overrides);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    const pb_field field = pb_model_field(model, o->field, NULL);
    double values[64];
    require(sim && field >= 0, "%s has no %s", o->name, o->field);
    const size_t length = pb_model_field_info(model, field)->length;
    require(o->entry < length && length <= COUNT(values), "%s has %zu entries", o->field, length);
    assert_ok(pb_sim_reset(sim, "go", &error));
    for (int step = 0; step < o->steps; step++) assert_ok(pb_step(sim, &error));
    assert_ok(pb_get(sim, field, values, length, &error));
    pb_sim_free(sim);
    pb_model_free(model);
    return values[o->entry];
}

void assert_outcomes(const outcome *outcomes, size_t count)
{
    int wrong = 0;
    for (const outcome *o = outcomes; o < outcomes + count; o++) {
        const double got = run(o);
        if (fabs(got - o->wanted) <= o->tolerance) continue;
        print_error("%s: %s[%zu] is %.15g, not %.15g\n", o->name, o->field, o->entry, got,
                    o->wanted);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}
