#include "adjoint/vertices/outputs.h"

static void mass_sums_adjoint(const vertex_body *body, const double *masses,
                              const adjoint_context *context, double *masses_bar)
{
    const double *state = context->values.of[PB_STATE], *outputs_bar = context->bar.of[PB_OUTPUT];
    double *state_bar = context->bar.of[PB_STATE];
    const mass_sums sums = mass_sums_of(body, masses, state);
    const vec3 moment_bar = vec3_load(outputs_bar + body->com) / sums.mass;
    const vec3 momentum_bar = vec3_load(outputs_bar + body->com_velocity) / sums.mass;
    const double energy_bar = outputs_bar[body->kinetic_energy];
    for (size_t i = 0; i < (size_t)body->count; i++) {
        const vec3 position = vec3_load(state + body->position + 3 * i);
        const vec3 velocity = vec3_load(state + body->velocity + 3 * i);
        masses_bar[i] += vec3_dot(moment_bar, position - sums.center) +
                         vec3_dot(momentum_bar, velocity - sums.velocity) +
                         energy_bar * vec3_dot(velocity, velocity) / 2;
        vec3_add_to(state_bar + body->position + 3 * i, masses[i] * moment_bar);
        vec3_add_to(state_bar + body->velocity + 3 * i,
                    masses[i] * (momentum_bar + energy_bar * velocity));
    }
}

void vertex_outputs_adjoint(const vertex_pass *pass, const adjoint_context *context,
                            const bool *seeded)
{
    const vertex_set *set = pass->system->set;
    const double *outputs_bar = context->bar.of[PB_OUTPUT];
    for (const vertex_body *body = set->bodies; body < set->bodies + set->body_count; body++) {
        for (int k = 0; k < body->hold_count; k++) {
            const hold *own = &body->holds[k];
            context->bar.of[PB_STATE][body->reactions + k] +=
                outputs_bar[own->force] +
                outputs_bar[body->reaction + 3 * (size_t)own->vertex + own->axis];
        }
        if (marks_sums(body, seeded))
            mass_sums_adjoint(body, pass->system->masses + body->first, context,
                              pass->masses + body->first);
    }
}

void vertex_positions_adjoint(const vertex_body *body, const vec3 *positions_bar, double *state_bar)
{
    for (size_t i = 0; i < (size_t)body->count; i++)
        vec3_add_to(state_bar + body->position + 3 * i, positions_bar[i]);
}
