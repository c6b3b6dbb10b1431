#include "tests/engine/scene_check.h"

#include <stdlib.h>

#include "pullback/pullback.h"
#include "tests/support/differences.h"

// A number of the check is a value over its field's scale, and a result is weighed likewise.
typedef struct {
    const pb_model *model;
    pb_sim *sim;
    pb_tape *tape;
    int steps;
    double *setting_scales, *result_scales; // by field
    double *row;
} scene_check;

static const pb_field_info *info_of(const scene_check *check, pb_field f)
{
    return pb_model_field_info(check->model, f);
}

static double largest(const double *values, size_t count, double least)
{
    for (size_t i = 0; i < count; i++) least = larger(least, fabs(values[i]));
    return least;
}

static void weigh_field(const scene_check *check, pb_field f, loss *l)
{
    const size_t length = info_of(check, f)->length;
    double *scale = &check->result_scales[f];
    assert_ok(pb_get(check->sim, f, check->row, length, &error));
    if (*scale == 0) *scale = largest(check->row, length, 0.01);
    for (size_t i = 0; i < length; i++) check->row[i] = weigh(l, check->row[i] / *scale) / *scale;
    if (l->needs_adjoint) assert_ok(pb_grad_add(check->tape, f, check->row, length, &error));
}

static void add_gradients(const scene_check *check, bool of_inputs, double *x_bar)
{
    for (pb_field f = 0; info_of(check, f); f++) {
        const pb_field_info *info = info_of(check, f);
        if (info->role == PB_OUTPUT) continue;
        if ((info->role == PB_INPUT) == of_inputs) {
            assert_ok(pb_grad_get(check->tape, f, check->row, info->length, &error));
            for (size_t i = 0; i < info->length; i++)
                x_bar[i] += check->setting_scales[f] * check->row[i];
        }
        x_bar += info->length;
    }
}

static void scene_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const scene_check *check = context;
    pb_tape_clear(check->tape);
    assert_ok(pb_sim_reset(check->sim, NULL, &error));
    for (pb_field f = 0; info_of(check, f); f++) {
        const pb_field_info *info = info_of(check, f);
        if (info->role == PB_OUTPUT) continue;
        for (size_t i = 0; i < info->length; i++) check->row[i] = check->setting_scales[f] * *x++;
        assert_ok(pb_set(check->sim, f, check->row, info->length, &error));
    }
    for (int step = 0; step < check->steps; step++) assert_ok(pb_step(check->sim, &error));
    for (pb_field f = 0; info_of(check, f); f++)
        if (info_of(check, f)->role == PB_STATE || info_of(check, f)->role == PB_OUTPUT)
            weigh_field(check, f, l);
    if (!l->needs_adjoint) return;
    for (int step = 0; step < check->steps; step++) {
        assert_ok(pb_step_back(check->tape, &error));
        add_gradients(check, true, x_bar);
    }
    add_gradients(check, false, x_bar);
}

static entry_name name_entry(const void *context, size_t index)
{
    for (pb_field f = 0;; f++) {
        const declared_field own = {*info_of(context, f), 0};
        if (own.info.role == PB_OUTPUT) continue;
        if (index < own.info.length) return field_entry_name(&own, index);
        index -= own.info.length;
    }
}

// Returns the count of numbers.
static size_t shake(const scene_check *check, double *x)
{
    random_stream stream = {5};
    size_t count = 0;
    for (pb_field f = 0; info_of(check, f); f++) {
        const pb_field_info *info = info_of(check, f);
        if (info->role == PB_OUTPUT) continue;
        assert_ok(pb_get(check->sim, f, check->row, info->length, &error));
        const double scale = check->setting_scales[f] = largest(check->row, info->length, 0.01);
        for (size_t i = 0; i < info->length; i++)
            x[count++] = check->row[i] / scale + random_between(&stream, 1e-3, 2e-3);
    }
    return count;
}

static void require_effects(const scene_check *check, const double *gradient, const char *required)
{
    for (const char *end; (end = strchr(required, ' ')); required = end + 1) {
        const double *own = gradient;
        double size = 0;
        for (pb_field f = 0; info_of(check, f); f++) {
            const pb_field_info *info = info_of(check, f);
            if (info->role == PB_OUTPUT) continue;
            if (!strncmp(info->name, required, (size_t)(end - required)) &&
                !info->name[end - required])
                size = largest(own, info->length, 0);
            own += info->length;
        }
        require(size > 1e-7, "nothing depends on %.*s", (int)(end - required), required);
    }
}

void assert_scene_adjoint(const char *scene, int steps, const char *required)
{
    pb_model *model = load_scene(scene, "tolerance=1e-15");
    const size_t fields = (size_t)pb_model_field_count(model);
    size_t length = 0;
    for (size_t f = 0; f < fields; f++) length += pb_model_field_info(model, (pb_field)f)->length;
    double *x = calloc(3 * length + 2 * fields + 1, sizeof *x);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    require(x && sim, "out of memory");
    double *gradient = x + length, *row = gradient + length;
    const scene_check check = {
        model, sim, pb_tape_new(sim, NULL, NULL), steps, row + length, row + length + fields, row};
    assert_adjoint(&(adjoint_check){"scene", scene_pair, &check, x, shake(&check, x),
                                    .gradient = gradient, .name_entry = name_entry});
    require_effects(&check, gradient, required);
    pb_tape_free(check.tape);
    pb_sim_free(sim);
    pb_model_free(model);
    free(x);
}
