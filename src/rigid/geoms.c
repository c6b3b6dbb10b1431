#include "src/rigid/geoms.h"

#include <stdint.h>

#include "src/rigid/system.h"

static pb_status mesh_build(const mesh_description *written, load_report *report, rigid_mesh *mesh)
{
    const origin where = written->origin;
    mesh->rotation = mat3_transpose(quat_to_mat3(wide_load(written->quat)));
    mesh->origin = vec3_load(written->pos);
    if (written->hull) mesh->hull = *written->hull;
    switch (written->hull
                ? HULL_OK
                : hull_build(written->points, written->point_count, report->memory, &mesh->hull)) {
    case HULL_NO_MEMORY: return error_no_memory(report->error);
    case HULL_FLAT:
        return report_error(report, where, "mesh '%s' is flat: its vertices span no volume",
                            where.name);
    case HULL_FAILED:
        return report_error(report, where, "mesh '%s' is degenerate: it has no consistent hull",
                            where.name);
    default: break;
    }
    // A contact names vertices in 16 bits.
    if (mesh->hull.vertex_count <= UINT16_MAX) return PB_OK;
    return report_error(report, where, "the hull of mesh '%s' has %d vertices; the most is %d",
                        where.name, mesh->hull.vertex_count, UINT16_MAX);
}

pb_status meshes_build(rigid_model *model, load_report *report)
{
    const rigid_description *scene = model->scene;
    model->meshes = ARENA_ZEROED(report->memory, rigid_mesh, scene->mesh_count);
    if (!model->meshes) return error_no_memory(report->error);
    for (int g = 0; g < scene->geom_count; g++) {
        const int m = scene->geoms[g].asset;
        if (scene->geoms[g].type == SHAPE_MESH && !model->meshes[m].hull.vertex_count)
            TRY(mesh_build(&scene->meshes[m], report, &model->meshes[m]));
    }
    return PB_OK;
}

geom_constants *geoms_new(const rigid_model *model, arena *memory)
{
    return ARENA_ARRAY(memory, geom_constants, model->scene->geom_count);
}

// Each of these sets the reach to the bounding radius.
static pb_status prepare_mesh(const rigid_system *system, int m, geom_constants *geom,
                              pb_error *error)
{
    const rigid_mesh *mesh = &system->model->meshes[m];
    geom->size = vec3_load(system->parameters.mesh_scale + 3 * m);
    if (geom->size[0] * geom->size[1] * geom->size[2] == 0)
        return error_set(error, PB_ERROR_ARGUMENT, "mesh_scale[%s] makes the mesh flat",
                         system->model->scene->meshes[m].origin.name);
    double square = 0;
    for (int v = 0; v < mesh->hull.vertex_count; v++) {
        const vec3 vertex = mesh_point(mesh, geom->size, mesh->hull.vertices[v]);
        square = larger(square, vec3_dot(vertex, vertex));
    }
    geom->reach = sqrt(square);
    return PB_OK;
}

static pb_status prepare_height_field(const rigid_system *system, int h, geom_constants *geom,
                                      pb_error *error)
{
    const height_field_description *written = &system->model->scene->height_fields[h];
    const double *size = system->parameters.hfield_size + 4 * h;
    const double *elevations = system->parameters.hfield_data + system->model->first_elevations[h];
    geom->field = (height_field){written->row_count, written->column_count, elevations, size};
    double lowest = INFINITY, highest = size[3];
    for (int node = 0; node < written->row_count * written->column_count; node++) {
        lowest = smaller(lowest, size[2] * elevations[node]);
        highest = larger(highest, size[2] * elevations[node]);
    }
    geom->reach = vec3_norm(vec3_make(size[0], size[1], highest));
    if (size[0] > 0 && size[1] > 0 && lowest > -size[3]) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "hfield_size[%s] leaves the height field no width, or no base below its "
                     "lowest point",
                     written->origin.name);
}

static pb_status prepare_shape(const rigid_system *system, int g, pb_error *error)
{
    const geom_description *written = &system->model->scene->geoms[g];
    geom_constants *geom = &system->geoms[g];
    geom->size = vec3_load(system->parameters.geom_size + 3 * g);
    if (written->type == SHAPE_MESH) return prepare_mesh(system, written->asset, geom, error);
    if (written->type == SHAPE_HEIGHT_FIELD)
        return prepare_height_field(system, written->asset, geom, error);
    if (written->type == SHAPE_ELLIPSOID && !(geom->size[0] * geom->size[1] * geom->size[2] > 0))
        return error_set(error, PB_ERROR_ARGUMENT, "geom_size[%s] makes the ellipsoid flat",
                         written->origin.name);
    geom->reach = written->type == SHAPE_PLANE ? 0 : shape_radius(written->type, geom->size);
    return PB_OK;
}

pb_status geoms_prepare(rigid_system *system, pb_error *error)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    for (int g = 0; g < model->scene->geom_count; g++) {
        geom_constants *geom = &system->geoms[g];
        TRY(read_rotation(&model->fields[FIELD_geom_quat], p->geom_quat, g,
                          &geom->placement.rotation, error));
        geom->placement.position = vec3_load(p->geom_pos + 3 * g);
        TRY(prepare_shape(system, g, error));
        geom->reach += p->geom_margin[g] + model->scene->geoms[g].gap;
    }
    return PB_OK;
}
