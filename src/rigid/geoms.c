#include "src/rigid/geoms.h"

#include "src/rigid/system.h"

geom_constants *geoms_new(const rigid_model *model, arena *memory)
{
    return ARENA_ARRAY(memory, geom_constants, model->scene->geom_count);
}

pb_status geoms_prepare(rigid_system *system, pb_error *error)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    for (int g = 0; g < model->scene->geom_count; g++) {
        const geom_description *written = &model->scene->geoms[g];
        geom_constants *geom = &system->geoms[g];
        TRY(read_rotation(&model->fields[FIELD_geom_quat], p->geom_quat, g,
                          &geom->placement.rotation, error));
        geom->placement.position = vec3_load(p->geom_pos + 3 * g);
        geom->size = vec3_load(p->geom_size + 3 * g);
        if (written->type == SHAPE_ELLIPSOID &&
            !(geom->size[0] * geom->size[1] * geom->size[2] > 0))
            return error_set(error, PB_ERROR_ARGUMENT, "geom_size[%s] makes the ellipsoid flat",
                             written->origin.name);
        const double radius =
            written->type == SHAPE_PLANE ? 0 : shape_radius(written->type, geom->size);
        geom->reach = radius + p->geom_margin[g] + written->gap;
    }
    return PB_OK;
}
