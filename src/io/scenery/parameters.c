// Props as the parameters of a simulation size and place them.
#include "src/engine/sim.h"
#include "src/io/scenery/builder.h"

pose surface_place(const rigid_description *tree, const geom_description *geom, pose place)
{
    if (geom->type != SHAPE_MESH) return place;
    const mesh_description *mesh = &tree->meshes[geom->asset];
    return pose_compose(place, pose_inverse(pose_load(mesh->pos, mesh->quat)));
}

enum {
    GEOM_SIZE,
    GEOM_POS,
    GEOM_QUAT,
    MESH_SCALE,
    SIZES,
    ELEVATIONS,
    SITE_POS,
    SITE_QUAT,
    READ_COUNT
};

static void shape_geom(const rigid_description *tree, double *const *values, prop *shown)
{
    const int g = shown->geom;
    const geom_description *geom = &tree->geoms[g];
    const pose place = {vec3_load(values[GEOM_POS] + 3 * g),
                        quat_normalize(wide_load(values[GEOM_QUAT] + 4 * g))};
    shown->place = surface_place(tree, geom, place);
    if (geom->type == SHAPE_MESH) {
        shown->size = vec3_load(values[MESH_SCALE] + 3 * geom->asset);
    } else if (geom->type == SHAPE_HEIGHT_FIELD) {
        shown->size = vec3_load(values[SIZES] + 4 * geom->asset);
        memcpy(shown->heights.size, values[SIZES] + 4 * geom->asset, sizeof shown->heights.size);
        shown->heights.elevations = values[ELEVATIONS];
        for (int h = 0; h < geom->asset; h++)
            shown->heights.elevations +=
                tree->height_fields[h].row_count * tree->height_fields[h].column_count;
    } else if (shown->type != SHAPE_MESH) {
        shown->size = vec3_load(values[GEOM_SIZE] + 3 * g);
    }
}

static pb_status size_tool(const pb_model *model, pb_sim *sim, prop *shown, pb_error *error)
{
    double size[3] = {0};
    TRY(pb_get(sim, shown->size_field, size, pb_model_field_info(model, shown->size_field)->length,
               error));
    shown->size = vec3_load(size);
    return PB_OK;
}

bool scenery_shows(const scenery *from, const pb_sim *sim)
{
    return sim->model == from->model;
}

pb_status scenery_props(const scenery *from, pb_sim *sim, arena *memory, prop **props,
                        pb_error *error)
{
    static const char *const names[READ_COUNT] = {"geom_size",  "geom_pos",    "geom_quat",
                                                  "mesh_scale", "hfield_size", "hfield_data",
                                                  "site_pos",   "site_quat"};
    double *values[READ_COUNT];
    for (int i = 0; i < READ_COUNT; i++) {
        const pb_field field = pb_model_field(from->model, names[i], NULL);
        const size_t length = pb_model_field_info(from->model, field)->length;
        values[i] = ARENA_ARRAY(memory, double, length);
        if (!values[i]) return error_no_memory(error);
        TRY(pb_get(sim, field, values[i], length, error));
    }
    *props = arena_copy(memory, from->props, from->prop_count * sizeof **props);
    if (!*props) return error_no_memory(error);
    for (prop *shown = *props; shown < *props + from->prop_count; shown++) {
        if (shown->geom != NONE) shape_geom(&from->model->scene.rigid, values, shown);
        if (shown->size_field != NONE) TRY(size_tool(from->model, sim, shown, error));
        if (shown->site != NONE)
            shown->place = (pose){vec3_load(values[SITE_POS] + 3 * shown->site),
                                  quat_normalize(wide_load(values[SITE_QUAT] + 4 * shown->site))};
    }
    return PB_OK;
}
