#include "src/fem/outputs.h"

#include "src/geometry/embedding.h"
#include "src/vertices/outputs.h"

bool marked_stresses(const fem_body *body, const bool *marks, double *outputs,
                     element_stresses *stresses)
{
    marks += body->first_output;
    *stresses = (element_stresses){0};
    const bool has_tension = body->description->kind == FEM_BARS && marks[OUTPUT_TENSION];
    if (has_tension) stresses->tensions = outputs + body->tension;
    for (stress_measure m = 0; m < STRESS_COUNT; m++)
        if (marks[OUTPUT_STRESSES + m]) stresses->of[m] = outputs + body->stresses[m];
    return has_tension || memchr(marks + OUTPUT_STRESSES, true, STRESS_COUNT);
}

static pb_status check_law_outputs(const fem_body *body, const element_stresses *stresses,
                                   const double *energy, pb_error *error)
{
    for (stress_measure m = 0; m < STRESS_COUNT; m++) {
        const size_t width = m == STRESS_VON_MISES ? 1 : 9;
        const size_t count = stresses->of[m] ? width * (size_t)body->law.item_count : 0;
        const size_t first = first_not_finite(stresses->of[m], count);
        if (first < count)
            return refuse_law_result(body, "stress", "element", first / width, error);
    }
    if (!energy || isfinite(*energy)) return PB_OK;
    return error_set(error, PB_ERROR_DIVERGED, "the material \"%s\" gives '%s' no finite energy",
                     body->law.material->name, fem_body_name(body));
}

static pb_status body_outputs(const body_system *own, const solver_context *context,
                              const bool *wanted)
{
    const fem_body *body = own->body;
    const double *state = context->values.of[PB_STATE];
    double *outputs = context->values.of[PB_OUTPUT];
    if (body->description->skin && wanted[body->skin_field])
        embedding_place(body->description->skin, &body->description->vertices.mesh,
                        state + body->vertices->position, outputs + body->skin);
    element_stresses stresses;
    const bool has_stresses = marked_stresses(body, wanted, outputs, &stresses);
    const bool has_energy = wanted[body->first_output + OUTPUT_ENERGY];
    if (!has_stresses && !has_energy) return PB_OK;
    element_state elements =
        body_state(body, &context->values, context->substep, context->threads, context->scratch);
    if (!(elements.positions = vertex_positions(body->vertices, state, context->scratch)))
        return error_no_memory(context->error);
    if (has_stresses) body->kind->stresses(own->elements, &elements, &stresses);
    if (has_energy) body->kind->evaluate(own->elements, &elements, NULL, outputs + body->energy);
    if (!body->law.material) return PB_OK;
    return check_law_outputs(body, &stresses, has_energy ? outputs + body->energy : NULL,
                             context->error);
}

pb_status fem_outputs(const fem_system *system, const solver_context *context, const bool *wanted)
{
    vertex_outputs(&system->vertices, context, wanted);
    for (int b = 0; b < system->model->vertices.body_count; b++)
        TRY(body_outputs(&system->bodies[b], context, wanted));
    return context->scratch->failed ? error_no_memory(context->error) : PB_OK;
}
