#include "src/engine/partners.h"

#include "src/coupling/model.h"
#include "src/coupling/support.h"
#include "src/engine/passages.h"

pb_status check_coupler(const scene_description *scene, load_report *report)
{
    scene_contents held = {&scene->coupling, &scene->rigid, &scene->fem, .root = scene->origin};
    held.first[MATTER_RIGID] = &scene->origin;
    if (scene->mpm.body_count) held.first[MATTER_MPM] = &scene->mpm.bodies->particles.origin;
    if (scene->fem.body_count) held.first[MATTER_FEM] = &scene->fem.bodies->vertices.origin;
    if (scene->spring.body_count)
        held.first[MATTER_SPRING] = &scene->spring.bodies->vertices.origin;
    if (scene->sph.body_count) held.first[MATTER_SPH] = &scene->sph.bodies->particles.origin;
    if (scene->pbd.body_count) held.first[MATTER_PBD] = pbd_origin(scene->pbd.bodies);
    if (scene->smoke.box_count) held.first[MATTER_SMOKE] = &scene->smoke.boxes->origin;
    if (scene->attachments.count) held.attachment = &scene->attachments.items->origin;
    return coupler_check(&held, report);
}

static pb_status warn_of_blind_sensors(const sensors_description *sensors, load_report *report)
{
    for (int i = 0; i < sensors->count; i++)
        if (sensors->items[i].type == SENSOR_TOUCH || sensors->items[i].type == SENSOR_CONTACT)
            TRY(report_warning(
                report, sensors->items[i].origin,
                "sensor '%s' reads contacts between geoms, and none with particles or meshes, nor "
                "hydroelastic patches: for those use a force sensor or xfrc_coupling",
                sensors->items[i].origin.name));
    return PB_OK;
}

static pb_status warn_of_static_bodies(const fem_description *fem, const geom_description *link,
                                       load_report *report)
{
    for (int b = 0; link && b < fem->body_count; b++)
        if (fem->bodies[b].integrator == FEM_STATIC)
            TRY(report_warning(report, fem->bodies[b].vertices.origin,
                               "'%s' is static, so moving bodies' geoms, such as '%s', pass "
                               "through it: make it implicit or explicit",
                               fem->bodies[b].vertices.origin.name, link->origin.name));
    return PB_OK;
}

pb_status create_coupler(const pb_model *model, load_report *report, solver_model *made)
{
    const scene_description *scene = &model->scene;
    coupling_partners partners = {.rigid = model->slots[SOLVER_rigid].model.data,
                                  .timestep = scene->timestep,
                                  .substeps = scene->substeps,
                                  .domain = &scene->domain,
                                  .needs_bodies = scene->attachments.count || scene->hybrid.count};
    const bool is_sap = scene->coupling.kind == COUPLER_SAP;
    partners.needs_bodies |= is_sap && scene->sap.surfaces.is_hydroelastic;
    partners.needs_start_motions = partners.needs_bodies || (is_sap && scene->fem.body_count);
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        if (has_matter(slot)) partners.of[slot->type->matter] = &slot->model;
        partners.has_points |= slot->type->points != NULL;
        const bool meets_walls = slot->model.meets_walls ||
                                 (slot->type->points && scene->coupling.kind != COUPLER_IMPULSE);
        partners.has_wall_friction |= meets_walls && domain_has_friction(&scene->domain);
        partners.needs_start_motions |= slot->model.reads_start_motions;
        partners.softness = fmax(partners.softness, slot->model.softness);
    }
    if (!partners.has_points && !scene->coupling.tool_count && !scene->forces.count && !is_sap)
        return PB_OK;
    TRY(coupler_create(&scene->coupling, &partners, report, made));
    TRY(warn_of_static_bodies(&scene->fem, coupled_link_geom(made->data, MATTER_FEM), report));
    TRY(warn_of_passages(scene, report));
    return couples_geoms(made->data) ? warn_of_blind_sensors(&scene->sensors, report) : PB_OK;
}
