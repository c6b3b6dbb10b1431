#include "src/io/scenery/roster.h"

#include "src/engine/model.h"

typedef struct {
    const pb_model *model;
    arena *memory; // a lack of it shows at the end
    roster *made;
} enroller;

static const char *word_in(const enroller *job, const char *words, unsigned index)
{
    while (index--) words = strchr(words, ' ') + 1;
    return arena_format(job->memory, "%.*s", (int)strcspn(words, " "), words);
}

static double body_substep(const pb_model *model, const char *solver, int body)
{
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        if (strcmp(slot_name(slot), solver) != 0 || !slot->type->stable_substep) continue;
        const field_values own = slot_values(slot, &model->initial);
        return slot->type->body_substep ? slot->type->body_substep(slot->model.data, &own, body)
                                        : slot->type->stable_substep(slot->model.data, &own);
    }
    return INFINITY;
}

// `number` is the body's in its solver.
static void enrol(const enroller *job, const char *solver, int number, listed_body body,
                  const char *material, const char *method)
{
    roster *made = job->made;
    listed_body *all = arena_extend(job->memory, made->bodies, made->count, sizeof body);
    if (!all) return;
    body.solver = solver;
    body.material = material;
    body.method = method;
    body.stable_substep = body_substep(job->model, solver, number);
    all[made->count++] = body;
    made->bodies = all;
}

static listed_body loose(const particle_body_description *body)
{
    return (listed_body){body->origin.name, .count = (size_t)body->count, "particles",
                         body->spacing};
}

static listed_body meshed(const char *name, const cell_mesh *mesh)
{
    return (listed_body){name, .count = (size_t)mesh->vertex_count, "vertices", NAN};
}

static void enrol_particles(const enroller *job, const scene_description *scene)
{
    for (int b = 0; b < scene->mpm.body_count; b++)
        enrol(job, "mpm", b, loose(&scene->mpm.bodies[b].particles),
              scene->mpm.bodies[b].law
                  ? scene->mpm.bodies[b].law->material->name
                  : word_in(job, MATERIAL_WORDS, scene->mpm.bodies[b].material),
              NULL);
    for (int b = 0; b < scene->sph.body_count; b++)
        enrol(job, "sph", b, loose(&scene->sph.bodies[b].particles), "liquid",
              word_in(job, SPH_METHOD_WORDS, scene->sph.method));
    for (int b = 0; b < scene->pbd.body_count; b++) {
        const pbd_body_description *own = &scene->pbd.bodies[b];
        enrol(job, "pbd", b,
              pbd_is_loose(own) ? loose(&own->particles)
                                : meshed(pbd_origin(own)->name, &own->vertices.mesh),
              word_in(job, PBD_MATERIAL_WORDS, own->material), "xpbd");
    }
}

static void enrol_meshes(const enroller *job, const scene_description *scene)
{
    for (int b = 0; b < scene->fem.body_count; b++) {
        const fem_body_description *own = &scene->fem.bodies[b];
        enrol(job, "fem", b, meshed(own->vertices.origin.name, &own->vertices.mesh),
              own->law                 ? own->law->material->name
              : own->kind == FEM_SOLID ? word_in(job, "linear corotated neohookean", own->model)
              : own->kind == FEM_BARS  ? "truss"
                                       : "cloth",
              word_in(job, FEM_INTEGRATOR_WORDS, own->integrator));
    }
    for (int b = 0; b < scene->spring.body_count; b++) {
        const vertex_body_description *own = &scene->spring.bodies[b].vertices;
        enrol(job, "spring", b, meshed(own->origin.name, &own->mesh), NULL, NULL);
    }
    for (int b = 0; b < scene->heat.body_count; b++) {
        const heat_body_description *own = &scene->heat.bodies[b];
        enrol(job, "heat", b, meshed(own->origin.name, &own->mesh.linear), NULL, NULL);
    }
}

static void enrol_smoke(const enroller *job, const smoke_description *smoke)
{
    for (int b = 0; b < smoke->box_count; b++) {
        const smoke_box_description *box = &smoke->boxes[b];
        listed_body body = {box->origin.name, .count = 1, "cells", INFINITY};
        int dimensions = 0;
        for (int axis = 0; axis < 3; axis++) {
            if (box->cells[axis] == 1) continue;
            body.count *= (size_t)box->cells[axis];
            body.spacing = fmin(body.spacing, smoke_cell_size(box, axis));
            dimensions++;
        }
        enrol(job, "smoke", b, body, NULL,
              arena_format(job->memory, "%dD %s", dimensions,
                           word_in(job, SMOKE_INTERPOLATION_WORDS, box->interpolation)));
    }
}

pb_status roster_make(const pb_model *model, arena *memory, roster *made, pb_error *error)
{
    *made = (roster){0};
    const enroller job = {model, memory, made};
    enrol_particles(&job, &model->scene);
    enrol_meshes(&job, &model->scene);
    enrol_smoke(&job, &model->scene.smoke);
    for (size_t i = 0; i < made->count; i++)
        if (made->bodies[i].stable_substep <
            (made->limiting ? made->limiting->stable_substep : INFINITY))
            made->limiting = &made->bodies[i];
    return memory->failed ? error_no_memory(error) : PB_OK;
}
