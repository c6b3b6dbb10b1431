#include "src/vertices/outputs.h"

mass_sums mass_sums_of(const vertex_body *body, const double *masses, const double *state)
{
    mass_sums sums = {0};
    for (size_t i = 0; i < (size_t)body->count; i++) {
        const vec3 velocity = vec3_load(state + body->velocity + 3 * i);
        sums.mass += masses[i];
        sums.kinetic_energy += masses[i] * vec3_dot(velocity, velocity) / 2;
        sums.center += masses[i] * vec3_load(state + body->position + 3 * i);
        sums.velocity += masses[i] * velocity;
    }
    sums.center /= sums.mass;
    sums.velocity /= sums.mass;
    return sums;
}

static void write_reactions(const vertex_body *body, const double *state, bool for_each_vertex,
                            double *outputs)
{
    const double *reactions = state + body->reactions;
    for (int k = 0; k < body->hold_count; k++) outputs[body->holds[k].force] = 0;
    for (int k = 0; k < body->hold_count; k++) outputs[body->holds[k].force] += reactions[k];
    if (!for_each_vertex) return;
    memset(outputs + body->reaction, 0, 3 * sizeof *outputs * (size_t)body->count);
    for (int k = 0; k < body->hold_count; k++)
        outputs[body->reaction + 3 * (size_t)body->holds[k].vertex + body->holds[k].axis] =
            reactions[k];
}

void vertex_outputs(const vertex_system *system, const solver_context *context, const bool *wanted)
{
    const vertex_set *set = system->set;
    const double *state = context->values.of[PB_STATE];
    double *outputs = context->values.of[PB_OUTPUT];
    for (const vertex_body *body = set->bodies; body < set->bodies + set->body_count; body++) {
        write_reactions(body, state, wanted[body->first_output + OUTPUT_REACTION], outputs);
        if (!marks_sums(body, wanted)) continue;
        const mass_sums sums = mass_sums_of(body, system->masses + body->first, state);
        vec3_store(outputs + body->com, sums.center);
        vec3_store(outputs + body->com_velocity, sums.velocity);
        outputs[body->kinetic_energy] = sums.kinetic_energy;
    }
}

vec3 *vertex_positions(const vertex_body *body, const double *state, arena *memory)
{
    vec3 *positions = ARENA_ARRAY(memory, vec3, body->count);
    for (size_t i = 0; positions && i < (size_t)body->count; i++)
        positions[i] = vec3_load(state + body->position + 3 * i);
    return positions;
}
