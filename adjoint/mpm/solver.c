#include "adjoint/mpm/solver.h"

#include "adjoint/extension/law_fields.h"
#include "adjoint/mpm/constants.h"
#include "adjoint/mpm/gather.h"
#include "adjoint/mpm/nodes.h"
#include "adjoint/mpm/scatter.h"
#include "adjoint/particles/body.h"
#include "src/mpm/nodes.h"
#include "src/mpm/properties.h"
#include "src/mpm/stability.h"

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    (void)parameters_bar;
    const mpm_system *system = instance;
    const mpm_pass pass = {system, ARENA_ZEROED(memory, body_wants, system->model->body_count),
                           .constants_bar = constant_rows_new(system->model, memory),
                           .law_rows = ARENA_ARRAY(memory, double *, system->model->body_count)};
    for (int b = 0; pass.law_rows && b < system->model->body_count; b++) {
        const mpm_body_description *given = system->model->bodies[b].description;
        pass.law_rows[b] = law_rows_new(given->law, given->particles.count, memory);
    }
    return arena_copy(memory, &pass, sizeof pass);
}

static void restart(void *adjoint, const bool *wanted)
{
    mpm_pass *pass = adjoint;
    const mpm_model *model = pass->system->model;
    for (int b = 0; b < model->body_count; b++) {
        const int *fields = model->bodies[b].property_fields;
        pass->wants[b] =
            (body_wants){wanted[fields[PROPERTY_DENSITY]] || wanted[fields[PROPERTY_VOLUME]],
                         wanted[fields[PROPERTY_VISCOSITY]]};
        memset(pass->constants_bar[b], 0,
               sizeof(double) * CONSTANT_COUNT * (size_t)model->bodies[b].row_count);
        law_rows_clear(model->bodies[b].description->law, model->bodies[b].law.item_count,
                       pass->law_rows[b]);
    }
    pass->may_overflow = false;
}

static backward_view view_of(const mpm_pass *pass, const adjoint_context *context,
                             const mpm_frame *frame)
{
    return (backward_view){
        {pass->system, frame, context->values, context->substep, context->around},
        pass,
        context->bar,
        threads_for(frame->bins.slot_count, context->threads)};
}

static pb_status after_coupling(void *adjoint, const adjoint_context *context, const void *recorded)
{
    mpm_pass *pass = adjoint;
    const mpm_frame *frame = recorded;
    const backward_view back = view_of(pass, context, frame);
    if (!grid_values_new(&frame->bins, &frame->grid, frame->cuts.count, context->scratch,
                         &pass->grid_bar))
        return refuse_memory(pass->system->model, context->error);
    pass->starts_bar = NULL;
    gather_particles_adjoint(&back);
    return nodes_settle_adjoint(&back, context->scratch, &pass->points_bar,
                                context->around_bar->wall_friction)
               ? PB_OK
               : refuse_memory(pass->system->model, context->error);
}

static pb_status before_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    mpm_pass *pass = adjoint;
    const backward_view back = view_of(pass, context, frame);

    pass->velocities =
        (grid_values){NULL,
                      arena_take(context->scratch, sizeof *pass->velocities.nodes *
                                                       (size_t)back.view.frame->grid.block_count),
                      ARENA_ARRAY(context->scratch, quad, back.view.frame->cuts.count)};
    if (!pass->velocities.nodes || !pass->velocities.privates)
        return refuse_memory(pass->system->model, context->error);
    nodes_settle(&back.view, &pass->velocities);
    nodes_show_adjoint(&back);
    if (!scatter_particles_adjoint(&back, context->scratch, &pass->may_overflow))
        return refuse_memory(pass->system->model, context->error);
    cut_positions_adjoint(&back);
    for (const particle_start_bar *own = pass->starts_bar; own; own = own->next) {
        const body_rows rows =
            body_rows_in(&pass->system->model->bodies[own->body], context->bar.of[PB_STATE]);
        vec3_add_to(rows.position + 3 * (size_t)own->particle, own->position);
        vec3_add_to(rows.velocity + 3 * (size_t)own->particle, own->velocity);
    }
    return PB_OK;
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const mpm_pass *pass = adjoint;
    const mpm_model *model = pass->system->model;
    for (int b = 0; b < model->body_count; b++) {
        const particle_body *body = &model->bodies[b].loose;
        double *energy_bar = context->bar.of[PB_OUTPUT] + body->kinetic_energy;
        const double seed = *energy_bar;
        *energy_bar *= pow(model->grid.cell, 3);
        particle_outputs_adjoint(body, body_masses(pass->system, b), context, seeded,
                                 pass->constants_bar[b] + CONSTANT_MASS);
        *energy_bar = seed;
    }
    return PB_OK;
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const mpm_pass *pass = adjoint;
    const mpm_model *model = pass->system->model;
    for (int b = 0; b < model->body_count; b++) {
        const mpm_body *body = &model->bodies[b];
        law_rows_return(&body->law, pass->law_rows[b], context->bar.of[PB_PARAMETER]);
        for (int row = 0; row < body->row_count; row++) {
            const property_row properties =
                body_properties(body, context->values.of[PB_PARAMETER], row);
            property_row bar = {0};
            constants_derive_adjoint(body->material, &properties, model->grid.cell,
                                     pass->constants_bar[b] + CONSTANT_COUNT * (size_t)row, &bar);
            for (mpm_property p = 0; p < PROPERTY_COUNT; p++)
                for (int k = 0; material_has(body->material, p) && k < mpm_properties[p].width; k++)
                    context->bar
                        .of[PB_PARAMETER][body->properties[p] + body->strides[p] * row + k] +=
                        bar.of[p + k];
        }
    }
    return PB_OK;
}

// Every cotangent reaches those of the positions and velocities within a substep, and the substep
// has looked at these.
static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    const mpm_pass *pass = adjoint;
    const mpm_model *model = pass->system->model;
    for (int b = 0; pass->may_overflow && b < model->body_count; b++)
        TRY(particle_body_check(&model->bodies[b].loose, context, limit));
    return PB_OK;
}

static const point_set_bar *points(const void *adjoint)
{
    return &((const mpm_pass *)adjoint)->points_bar;
}

const solver_adjoint mpm_adjoint = {.create = create,
                                    .restart = restart,
                                    .after_coupling = after_coupling,
                                    .before_coupling = before_coupling,
                                    .outputs = outputs,
                                    .prepare = prepare,
                                    .check = check,
                                    .points = points};
