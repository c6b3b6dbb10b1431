#include "src/forces/forces.h"

#include "src/forces/solver.h"
#include "src/forces/weight.h"

static pb_status place_field(const force_field *field, const field_values *from, double *values,
                             pb_error *error)
{
    for (int q = 0; q < field->written->quantity_count; q++) {
        const force_quantity *quantity = &field->written->quantities[q];
        const double *given = field_data(&field->declared[q], from);
        for (int i = 0; i < quantity->length; i++) values[quantity->at + i] = given[i];
        if (!quantity->is_direction) continue;
        const double length = vec3_norm(vec3_load(given));
        if (!(length >= TINY && isfinite(length)))
            return error_set(error, PB_ERROR_ARGUMENT, "%s is %s: give it a length near 1",
                             field->declared[q].info.name, length < TINY ? "zero" : "too long");
        vec3_store(values + quantity->at, vec3_load(given) / length);
    }
    return PB_OK;
}

pb_status forces_place(const force_set *set, const field_values *values, double time,
                       double substep, arena *memory, placed_forces *placed, pb_error *error)
{
    double *all = ARENA_ZEROED(memory, double, set->value_count);
    atomic_bool *failures = ARENA_ZEROED(memory, atomic_bool, set->count);
    if (!all || !failures) return error_no_memory(error);
    for (const force_field *field = set->fields; field < set->fields + set->count; field++)
        TRY(place_field(field, values, all + field->first_value, error));
    *placed = (placed_forces){set,     all,     set->value_count, set->matters, time + substep / 2,
                              substep, failures};
    return PB_OK;
}

pb_status forces_check(const placed_forces *placed, pb_error *error)
{
    for (int f = 0; placed->set && f < placed->set->count; f++) {
        const force_description *written = placed->set->fields[f].written;
        if (placed->failures[f])
            return error_set(error, PB_ERROR_DIVERGED,
                             "the force '%s' gives no finite acceleration: check its parameters, "
                             "and the extension that has \"%s\"",
                             written->origin.name, written->extension->name);
    }
    return PB_OK;
}

force_effect forces_effect(const placed_forces *placed, const force_target *target)
{
    const force_set *set = placed->set;
    force_effect sum = {0};
    for (const force_field *field = set->fields; field < set->fields + set->count; field++) {
        if (!field_acts_on(field, target)) continue;
        const force_query query = field_query(placed, field, target);
        const double weight = field_weight(query.values, target->position);
        if (weight == 0) continue;
        const force_effect own = effect_scale(weight, field->kind->effect(&query));
        sum = (force_effect){sum.push + own.push, sum.carry + own.carry, sum.rate + own.rate};
    }
    return sum;
}

vec3 forces_on_point(const placed_forces *placed, const force_target *point, vec3 gravity)
{
    return implicit_velocity(point->velocity, gravity, forces_effect(placed, point),
                             placed->substep);
}

vec3 forces_on_body(const placed_forces *placed, const force_target *body)
{
    const force_effect sum = forces_effect(placed, body);
    const vec3 drag = sum.carry - sum.rate * body->velocity;
    return sum.push + explicit_share(placed->substep * sum.rate) * drag;
}
