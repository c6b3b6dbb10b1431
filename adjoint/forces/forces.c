#include "adjoint/forces/forces.h"

#include "adjoint/forces/kind.h"
#include "adjoint/forces/weight.h"
#include "adjoint/math/vec3.h"
#include "src/forces/solver.h"

// A field with no gain still gives the gain a gradient.
static void forces_effect_adjoint(const placed_forces *placed, const force_target *target,
                                  force_effect sum_bar, force_bar *bar)
{
    const force_set *set = placed->set;
    force_bar own_bar = *bar;
    for (const force_field *field = set->fields; field < set->fields + set->count; field++) {
        if (!field_acts_on(field, target)) continue;
        const force_query query = field_query(placed, field, target);
        const double depth = edge_depth(query.values, target->position);
        if (depth == 0) continue;
        const double weight = query.values[FORCE_GAIN] * smooth_step(depth);
        own_bar.values = bar->values + field->first_value;
        const force_effect own = force_kind_adjoint_of(field->written->type)(
            &query, effect_scale(weight, sum_bar), &own_bar);
        field_weight_adjoint(query.values, target->position, effect_dot(own, sum_bar), &own_bar);
    }
    bar->position = own_bar.position;
    bar->velocity = own_bar.velocity;
}

vec3 forces_on_point_adjoint(const placed_forces *placed, const force_target *point, vec3 gravity,
                             vec3 result_bar, force_bar *bar)
{
    const force_effect sum = forces_effect(placed, point);
    const double h = placed->substep;
    const vec3 result = implicit_velocity(point->velocity, gravity, sum, h);
    const vec3 velocity_bar = result_bar / (1 + h * sum.rate), push_bar = h * velocity_bar;
    bar->velocity += velocity_bar;
    forces_effect_adjoint(placed, point,
                          (force_effect){push_bar, push_bar, -vec3_dot(push_bar, result)}, bar);
    return push_bar;
}

void forces_on_body_adjoint(const placed_forces *placed, const force_target *body,
                            vec3 acceleration_bar, force_bar *bar)
{
    const force_effect sum = forces_effect(placed, body);
    const double z = placed->substep * sum.rate;
    const double share_slope = z <= 0.5 ? 0 : (0.5 / z - 1) / (z * z);
    const vec3 drag = sum.carry - sum.rate * body->velocity;
    const vec3 drag_bar = explicit_share(z) * acceleration_bar;
    const double rate_bar = placed->substep * share_slope * vec3_dot(acceleration_bar, drag) -
                            vec3_dot(drag_bar, body->velocity);
    bar->velocity -= sum.rate * drag_bar;
    forces_effect_adjoint(placed, body, (force_effect){acceleration_bar, drag_bar, rate_bar}, bar);
}

void forces_place_adjoint(const placed_forces *placed, const field_values *values,
                          const double *values_bar, const field_values *bar)
{
    const force_set *set = placed->set;
    for (const force_field *field = set->fields; field < set->fields + set->count; field++)
        for (int q = 0; q < field->written->quantity_count; q++) {
            const force_quantity *quantity = &field->written->quantities[q];
            const double *own_bar = values_bar + field->first_value + quantity->at;
            double *given_bar = field_data(&field->declared[q], bar);
            if (quantity->is_direction)
                vec3_add_to(given_bar,
                            normalize_adjoint(vec3_load(field_data(&field->declared[q], values)),
                                              vec3_load(own_bar)));
            else
                for (int i = 0; i < quantity->length; i++) given_bar[i] += own_bar[i];
        }
}

const solver_adjoint forces_adjoint = {0};
