#include "src/mpm/model.h"

#include "src/base/declare.h"
#include "src/mpm/material.h"
#include "src/mpm/properties.h"

enum { MOST_BODIES = (1 << 16) - 1 };

static void declare_states(declaration *d, mpm_body *body, int blade_count)
{
    const size_t count = body->description->particles.count;
    const mpm_material material = body->material;
    body->rate =
        declare_field(d, (field_plan){"C", "1/s", PB_STATE, {count, 3, 3}, .labels = NULL});
    if (material_deforms(material))
        body->deformation =
            declare_field(d, (field_plan){"F", "1", PB_STATE, {count, 3, 3}, .labels = NULL});
    if (material_remembers(material)) {
        const char *name = material == MATERIAL_LIQUID ? "J"
                           : material == MATERIAL_SNOW ? "Jp"
                                                       : "dilation";
        body->memory = declare_field(d, (field_plan){name, "1", PB_STATE, {count}, .labels = NULL});
    }
    body->normals = declare_hidden_state(d, 3 * count * (size_t)blade_count);
}

static void declare_properties(declaration *d, mpm_body *body)
{
    const mpm_body_description *given = body->description;
    body->row_count = 1;
    for (mpm_property p = 0; p < PROPERTY_COUNT; p++) {
        if (!material_has(body->material, p)) continue;
        const int count = given->properties[p].is_per_particle ? given->particles.count : 0;
        if (count) body->row_count = count, body->strides[p] = mpm_properties[p].width;
        body->property_fields[p] = next_field(d);
        body->properties[p] = declare_property(d, &mpm_properties[p], &given->particles.origin.name,
                                               given->properties[p].values, count);
    }
    body->law = law_declare(d, given->law, &given->particles.origin.name, given->particles.count);
    if (body->law.varies) body->row_count = given->particles.count;
}

static void declare_body(declaration *d, mpm_body *body, int blade_count)
{
    const mpm_body_description *given = body->description;
    body->loose = particle_body_declare(&given->particles, d);
    declare_states(d, body, blade_count);
    if (body->material == MATERIAL_MUSCLE)
        body->activation = declare_field(d, (field_plan){"activation",
                                                         "1",
                                                         PB_INPUT,
                                                         {given->group_count},
                                                         .labels = given->group_names,
                                                         .start = given->activations});
    declare_properties(d, body);
}

static void write_start(const mpm_body *body, const field_values *values)
{
    const mpm_body_description *given = body->description;
    const size_t count = given->particles.count;
    double *state = values->of[PB_STATE];
    for (size_t i = 0; material_deforms(body->material) && i < 3 * count; i++)
        state[body->deformation + 3 * i + i % 3] = 1;
    if (body->material == MATERIAL_LIQUID || body->material == MATERIAL_SNOW)
        for (size_t i = 0; i < count; i++) state[body->memory + i] = 1;
}

static pb_status refuse_size(const mpm_body_description *largest, load_report *report)
{
    report_write_error(report, PB_ERROR_MEMORY, largest->particles.origin,
                       "there is no memory for the %d particles of '%s': give it a larger spacing",
                       largest->particles.count, largest->particles.origin.name);
    return PB_ERROR_MEMORY;
}

pb_status mpm_model_create(const mpm_description *scene, load_report *report,
                           solver_model *declared)
{
    if (scene->body_count == 0) return PB_OK;
    if (scene->body_count > MOST_BODIES)
        return report_error(report, scene->bodies[MOST_BODIES].particles.origin,
                            "a scene can have %d <mpm> bodies: join some", MOST_BODIES);
    const mpm_body_description *largest = scene->bodies;
    for (int b = 0; b < scene->body_count; b++)
        if (scene->bodies[b].particles.count > largest->particles.count)
            largest = &scene->bodies[b];
    arena *memory = report->memory;
    mpm_model *model = ARENA_ZEROED(memory, mpm_model, 1);
    mpm_body *bodies = ARENA_ZEROED(memory, mpm_body, scene->body_count);
    if (!model || !bodies) return refuse_size(largest, report);

    const mpm_grid_description *grid = &scene->grid;
    const four_ints cells = {grid->cells[0], grid->cells[1], grid->cells[2], 0};
    *model = (mpm_model){scene,
                         {grid->cell, 1 / grid->cell, vec3_load(grid->lower), cells + FIRST_WALL},
                         bodies,
                         .body_count = scene->body_count,
                         .largest = largest};
    *declared = (solver_model){.data = model, .softness = grid->cell};
    declaration d = {.memory = memory, .model = declared};
    for (int b = 0; b < scene->body_count; b++) {
        bodies[b] =
            (mpm_body){.description = &scene->bodies[b], .material = scene->bodies[b].material};
        declare_body(&d, &bodies[b], scene->blade_count);
    }
    declared->meets_walls = true;
    if (!declaration_end(&d)) return refuse_size(largest, report);
    for (int b = 0; b < scene->body_count; b++) write_start(&bodies[b], &declared->initial);
    return PB_OK;
}

double **constant_rows_new(const mpm_model *model, arena *memory)
{
    double **rows = ARENA_ARRAY(memory, double *, model->body_count);
    for (int b = 0; rows && b < model->body_count; b++)
        rows[b] = ARENA_ZEROED(memory, double, (size_t)model->bodies[b].row_count *CONSTANT_COUNT);
    return rows;
}

property_row body_properties(const mpm_body *body, const double *parameters, int row)
{
    property_row values = {0};
    for (mpm_property p = 0; p < PROPERTY_COUNT; p++)
        for (int k = 0; material_has(body->material, p) && k < mpm_properties[p].width; k++)
            values.of[p + k] = parameters[body->properties[p] + body->strides[p] * row + k];
    return values;
}
