#include "adjoint/fem/outputs.h"

#include "adjoint/geometry/embedding.h"
#include "adjoint/vertices/outputs.h"
#include "src/fem/outputs.h"

static void body_outputs_adjoint(const body_pass *pass, const adjoint_context *context,
                                 const bool *seeded)
{
    const fem_body *body = pass->system->body;
    const vertex_body *vertices = body->vertices;
    const double *state = context->values.of[PB_STATE];
    double *outputs_bar = context->bar.of[PB_OUTPUT], *state_bar = context->bar.of[PB_STATE];
    if (body->description->skin && seeded[body->skin_field])
        embedding_place_adjoint(body->description->skin, &vertices->description->mesh,
                                state + vertices->position, outputs_bar + body->skin,
                                state_bar + vertices->position);
    element_stresses stresses_bar;
    const bool has_stresses = marked_stresses(body, seeded, outputs_bar, &stresses_bar);
    const bool has_energy = seeded[body->first_output + OUTPUT_ENERGY];
    if (!has_stresses && !has_energy) return;
    element_state elements =
        body_state(body, &context->values, context->substep, context->threads, context->scratch);
    elements.positions = vertex_positions(vertices, state, context->scratch);
    const element_state_bar bar = {ARENA_ZEROED(context->scratch, vec3, vertices->count), NULL,
                                   activations_bar(body, context)};
    if (context->scratch->failed) return;
    if (has_stresses) pass->kind->stresses(pass->elements, &elements, &stresses_bar, &bar);
    if (has_energy)
        pass->kind->potential(pass->elements, &elements, outputs_bar[body->energy], &bar);
    vertex_positions_adjoint(vertices, bar.positions, state_bar);
}

pb_status fem_outputs_adjoint(const fem_pass *pass, const adjoint_context *context,
                              const bool *seeded)
{
    vertex_outputs_adjoint(&pass->vertices, context, seeded);
    for (int b = 0; b < pass->system->model->vertices.body_count; b++)
        body_outputs_adjoint(&pass->bodies[b], context, seeded);
    return context->scratch->failed ? error_no_memory(context->error) : PB_OK;
}
