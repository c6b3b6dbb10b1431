// pb_distance: the kernels and their adjoints, on a caller's arrays.
#include "pullback/distance.h"

#include "adjoint/geometry/cloud_density.h"
#include "adjoint/geometry/cloud_gap.h"
#include "src/base/field.h"
#include "src/base/threads.h"
#include "src/targets/description.h"

typedef struct {
    pb_distance_options options;
    cloud body, target;
    double *body_bar, *target_bar; // NULL if no gradient is asked for
    double value;
    arena memory;
} comparison;

static pb_status read_cloud(pb_points given, const char *name, cloud *read, pb_error *error)
{
    if (!given.points || given.count < 1 || given.count > MOST_TARGET_POINTS)
        return error_set(error, PB_ERROR_ARGUMENT, "the %s must have from 1 to %d points, not %zu",
                         name, MOST_TARGET_POINTS, given.points ? given.count : 0);
    const size_t bad = first_not_finite(given.points, 3 * given.count) / 3;
    if (bad < given.count)
        return error_set(error, PB_ERROR_ARGUMENT, "point %zu of the %s is not finite", bad, name);
    *read = (cloud){given.points, (int)given.count};
    return PB_OK;
}

static pb_status check_options(pb_distance_options *o, pb_error *error)
{
    if ((unsigned)o->kind > PB_DISTANCE_DENSITY)
        return error_set(error, PB_ERROR_ARGUMENT, "the distance is none of its kinds");
    if (o->kind >= PB_DISTANCE_SURFACE && !is_usable_length(o->spacing))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "this distance needs the spacing of the particles, a length above 0");
    if (o->outlier != 0 && !is_usable_length(o->outlier))
        return error_set(error, PB_ERROR_ARGUMENT, "outlier is %g, and must be a length above 0",
                         o->outlier);
    return choose_threads(o->threads, &o->threads, error);
}

static bool compare_densities(comparison *c)
{
    cloud_density density;
    if (!cloud_density_measure(c->body, c->target, CELL_SPACINGS * c->options.spacing, &c->memory,
                               &density))
        return false;
    c->value = density.value;
    if (c->options.particles_gradient)
        cloud_density_adjoint(&density, 1, DENSITY_BODY, c->options.threads, c->body_bar);
    if (c->options.target_gradient)
        cloud_density_adjoint(&density, 1, DENSITY_TARGET, c->options.threads, c->target_bar);
    return true;
}

static bool compare_points(comparison *c)
{
    const pb_distance_options *o = &c->options;
    const gap_question to = {c->body, c->target, 0, o->outlier, o->threads};
    const gap_question from = {c->target, c->body, o->kind == PB_DISTANCE_SURFACE ? o->spacing : 0,
                               o->outlier, o->threads};
    cloud_gap to_gap = {0}, from_gap = {0};
    if ((o->kind <= PB_DISTANCE_TO_TARGET && !cloud_gap_measure(to, &c->memory, &to_gap)) ||
        (o->kind != PB_DISTANCE_TO_TARGET && !cloud_gap_measure(from, &c->memory, &from_gap)))
        return false;
    c->value = hypot(to_gap.value, from_gap.value);
    if (!c->body_bar || c->value == 0 || !isfinite(c->value)) return true;
    cloud_gap_adjoint(&to_gap, to_gap.value / c->value, c->body_bar, c->target_bar);
    cloud_gap_adjoint(&from_gap, from_gap.value / c->value, c->target_bar, c->body_bar);
    return true;
}

static pb_status compare(comparison *c, pb_error *error)
{
    const pb_distance_options *o = &c->options;
    const size_t body_length = 3 * (size_t)c->body.count,
                 target_length = 3 * (size_t)c->target.count;
    if (o->particles_gradient || o->target_gradient) {
        c->body_bar = ARENA_ZEROED(&c->memory, double, body_length + target_length);
        if (!c->body_bar) return error_no_memory(error);
        c->target_bar = c->body_bar + body_length;
    }
    if (!(o->kind == PB_DISTANCE_DENSITY ? compare_densities(c) : compare_points(c)))
        return error_no_memory(error);
    if (!isfinite(c->value)) return error_set(error, PB_ERROR_DIVERGED, "the distance overflows");
    if (o->particles_gradient) numbers_copy(o->particles_gradient, c->body_bar, body_length);
    if (o->target_gradient) numbers_copy(o->target_gradient, c->target_bar, target_length);
    return PB_OK;
}

pb_status pb_distance(pb_points particles, pb_points target, const pb_distance_options *options,
                      double *distance, pb_error *error)
{
    comparison c = {0};
    TRY(check_handle(distance, "room for the distance", error));
    TRY(options_read(&c.options, sizeof c.options, options, error));
    TRY(check_options(&c.options, error));
    TRY(read_cloud(particles, "body", &c.body, error));
    TRY(read_cloud(target, "target", &c.target, error));
    const pb_status status = compare(&c, error);
    arena_free(&c.memory);
    if (status == PB_OK) *distance = c.value;
    return status;
}
