#include "src/sensors/thermal/model.h"

#include "src/base/declare.h"
#include "src/geometry/extent.h"
#include "src/math/quat.h"

const property_info thermal_properties[THERMAL_PROPERTY_COUNT] = {
    {"conductivity", "W/(m K)", 1, 0, INFINITY, .usual = {50}},
    {"capacity", "J/(m^3 K)", 1, 0, INFINITY, .usual = {1000}},
    {"emissivity", "1", 1, 0, 1, .usual = {0.9}},
    {"convection", "W/(m^2 K)", 1, 0, INFINITY, .usual = {1}}};

typedef struct {
    extent boxes[2]; // about the geoms that can touch, and about the others
    bool touches, is_unbounded;
    const thermal_link *written;
} body_survey;

typedef struct {
    const thermal_description *description;
    const rigid_model *rigid;
    load_report *report;
    body_survey *bodies;
    thermal_model *made;
    declaration fields;
} builder;

// How far a bounded geom reaches from its position along a unit direction in its own axes.
static double geom_support(const rigid_model *rigid, const geom_description *geom, vec3 along)
{
    const vec3 size = vec3_load(geom->size);
    switch (geom->type) {
    case SHAPE_SPHERE: return size[0];
    case SHAPE_CAPSULE: return size[0] + size[1] * fabs(along[2]);
    case SHAPE_ELLIPSOID: return vec3_norm(size * along);
    case SHAPE_CYLINDER: return size[0] * hypot(along[0], along[1]) + size[1] * fabs(along[2]);
    case SHAPE_BOX: return vec3_dot(size, wide_absolute(along));
    default: break;
    }
    const rigid_mesh *mesh = &rigid->meshes[geom->asset];
    const vec3 scale = vec3_load(rigid->scene->meshes[geom->asset].scale);
    const int vertex =
        hull_farthest(&mesh->hull, scale * mat3_apply_transposed(mesh->rotation, along));
    return vec3_dot(along, mesh_point(mesh, scale, mesh->hull.vertices[vertex]));
}

static void survey_geom(const builder *job, const geom_description *geom, bool touches)
{
    body_survey *body = &job->bodies[geom->body];
    body->touches |= touches;
    body->is_unbounded |= touches && geom->type <= SHAPE_HEIGHT_FIELD;
    if (geom->type <= SHAPE_HEIGHT_FIELD || geom->is_placeholder) return;
    const mat3 axes = quat_to_mat3(wide_load(geom->quat));
    extent own = {vec3_load(geom->pos), vec3_load(geom->pos)};
    for (int axis = 0; axis < 3; axis++) {
        const vec3 along = mat3_apply_transposed(axes, vec3_unit(axis));
        own.lower[axis] -= geom_support(job->rigid, geom, -along);
        own.upper[axis] += geom_support(job->rigid, geom, along);
    }
    body->boxes[!touches] = extent_join(body->boxes[!touches], own);
}

static void survey_bodies(const builder *job)
{
    const rigid_description *scene = job->rigid->scene;
    for (int b = 0; b < scene->body_count; b++)
        job->bodies[b] = (body_survey){{EXTENT_EMPTY, EXTENT_EMPTY}, .is_unbounded = b == 0};
    for (const geom_description *geom = scene->geoms; geom < scene->geoms + scene->geom_count;
         geom++)
        survey_geom(job, geom, geom->contype || geom->conaffinity);
    for (int i = 0; i < 2 * scene->pair_count; i++)
        survey_geom(job, &scene->geoms[scene->pairs[i / 2].geoms[i % 2]], true);
}

static pb_status give_box(const builder *job, const thermal_link *written, thermal_part *part)
{
    const body_survey *body = &job->bodies[part->body];
    part->is_unbounded = body->is_unbounded && !written->has_box;
    part->is_held |= part->is_unbounded;
    if (part->is_unbounded && written->origin.name && (part->is_grid || written->is_lumped))
        return report_error(
            job->report, written->origin,
            "'%s' is the world or has a plane or height field, so it has no bounds: "
            "give a size",
            job->rigid->scene->bodies[part->body].origin.name);
    if (part->is_unbounded) return PB_OK;
    const extent box = body->boxes[!body->touches];
    part->center = written->has_box ? vec3_load(written->center) : (box.lower + box.upper) / 2;
    part->size = written->has_box ? vec3_load(written->size) : (box.upper - box.lower) / 2;
    part->half_cell = part->size / (wide){part->cells[0], part->cells[1], part->cells[2], 1};
    if (part->size[0] > 0 && part->size[1] > 0 && part->size[2] > 0) return PB_OK;
    const origin where = job->rigid->scene->bodies[part->body].origin;
    return report_error(job->report, written->origin.name ? written->origin : where,
                        "'%s' has no geom to take a box of heat from: give a size", where.name);
}

static pb_status add_part(const builder *job, int body, const thermal_link *written, bool is_grid)
{
    thermal_model *made = job->made;
    if (made->part_of_body[body] >= 0)
        return report_error(job->report, written->origin, "'%s' has a temperature already",
                            job->rigid->scene->bodies[body].origin.name);
    thermal_part *part = &made->parts[made->part_of_body[body] = made->part_count++];
    *part = (thermal_part){
        .name = (is_grid ? written->origin : job->rigid->scene->bodies[body].origin).name,
        .body = body,
        .first_node = made->node_count,
        .cells = {1, 1, 1},
        .is_grid = is_grid,
        .is_held = !is_grid && !written->is_lumped};
    if (is_grid) memcpy(part->cells, written->cells, sizeof part->cells);
    made->node_count += part->node_count = part->cells[0] * part->cells[1] * part->cells[2];
    job->bodies[body].written = written;
    return give_box(job, written, part);
}

static pb_status add_parts(const builder *job)
{
    const thermal_description *all = job->description;
    for (int b = 0; b < job->rigid->body_count; b++) job->made->part_of_body[b] = -1;
    for (int i = 0; i < all->grid_count; i++)
        TRY(add_part(job, all->grids[i].body.index, &all->grids[i], true));
    for (int i = 0; i < all->link_count; i++)
        TRY(add_part(job, all->links[i].body.index, &all->links[i], false));
    for (int b = 0; b < job->rigid->body_count; b++)
        if (job->bodies[b].touches && job->made->part_of_body[b] < 0)
            TRY(add_part(job, b, &all->usual, false));
    return PB_OK;
}

// Nodes go as a field's entries do, with z fastest.
static void join_cells(thermal_model *made, thermal_part *part)
{
    part->first_edge = made->edge_count;
    for (int axis = 2, stride = 1; axis >= 0 && !part->is_unbounded;
         stride *= part->cells[axis--]) {
        const double spacing = 2 * part->half_cell[axis], face = cell_volume(part) / spacing;
        for (int i = 0; i < part->node_count; i++) {
            const int place = i / stride % part->cells[axis], node = part->first_node + i;
            const bool is_last = place == part->cells[axis] - 1;
            made->areas[node] += face * ((place == 0) + is_last);
            if (!is_last)
                made->edges[made->edge_count++] =
                    (thermal_edge){{node, node + stride}, face / spacing};
        }
    }
    part->edge_end = made->edge_count;
}

static field_plan temperature_plan(const char *name, const double *start)
{
    return (field_plan){name,          "degC", PB_STATE, .lower = ABSOLUTE_ZERO, .upper = INFINITY,
                        .start = start};
}

static size_t declare_cells(declaration *d, const thermal_part *part, field_plan plan)
{
    for (int axis = 0; axis < 3; axis++) plan.shape[axis] = (size_t)part->cells[axis];
    return declare_field(d, plan);
}

static void declare_grid(declaration *d, const thermal_link *written, thermal_part *part)
{
    double *start = ARENA_ARRAY(d->memory, double, part->node_count);
    for (int i = 0; start && i < part->node_count; i++) start[i] = written->temperature;
    d->prefix = part->name;
    part->temperature = declare_cells(d, part, temperature_plan("temperature", start));
    part->reading = declare_cells(d, part, temperature_plan("reading", start));
    part->generation = declare_cells(
        d, part, (field_plan){"heat_generation", "W/m^2", PB_INPUT, .start = written->generation});
    for (int k = 0; k < THERMAL_PROPERTY_COUNT; k++)
        part->properties[k] = declare_property(d, &thermal_properties[k], &written->origin.name,
                                               &written->properties[k], 0);
    part->lag = declare_field(
        d, (field_plan){
               "lag", "s", PB_PARAMETER, {1}, &written->origin.name, 0, INFINITY, &written->lag});
}

// The links with no grid share their fields, with a row for each.
static void declare_links(builder *job)
{
    thermal_part *parts = job->made->parts + job->description->grid_count;
    const size_t count = (size_t)(job->made->part_count - job->description->grid_count);
    const char **labels = ARENA_ARRAY(job->report->memory, const char *, count);
    for (int k = -1; k < THERMAL_PROPERTY_COUNT && count; k++) {
        double *start = ARENA_ARRAY(job->report->memory, double, count);
        if (!labels || !start) return;
        field_plan plan = temperature_plan("temperature", start);
        if (k >= 0) {
            const property_info *info = &thermal_properties[k];
            plan = (field_plan){info->name,           info->unit,           PB_PARAMETER,
                                .lower = info->lower, .upper = info->upper, .start = start};
        }
        plan.shape[0] = count;
        plan.labels = labels;
        const size_t first = declare_field(&job->fields, plan);
        for (size_t i = 0; i < count; i++) {
            const thermal_link *written = job->bodies[parts[i].body].written;
            labels[i] = parts[i].name;
            start[i] = k < 0 ? written->temperature : written->properties[k];
            *(k < 0 ? &parts[i].temperature : &parts[i].properties[k]) = first + i;
        }
    }
}

static void declare_all(builder *job)
{
    static const char *const scene_label[] = {"thermal"};
    const thermal_description *all = job->description;
    declaration *d = &job->fields;
    for (int i = 0; i < all->grid_count; i++) declare_grid(d, &all->grids[i], &job->made->parts[i]);
    d->prefix = "thermal";
    declare_links(job);
    job->made->ambient = declare_field(d, (field_plan){"ambient",
                                                       "degC",
                                                       PB_PARAMETER,
                                                       {1},
                                                       scene_label,
                                                       ABSOLUTE_ZERO,
                                                       INFINITY,
                                                       &all->ambient});
    job->made->depth_weight = declare_field(d, (field_plan){"contact_depth_weight",
                                                            "1",
                                                            PB_PARAMETER,
                                                            {1},
                                                            scene_label,
                                                            0,
                                                            INFINITY,
                                                            &all->depth_weight});
}

static pb_status build(builder *job)
{
    arena *memory = job->report->memory;
    thermal_model *made = job->made;
    made->parts = ARENA_ARRAY(memory, thermal_part, job->rigid->body_count);
    made->part_of_body = ARENA_ARRAY(memory, int, job->rigid->body_count);
    if (memory->failed) return error_no_memory(job->report->error);
    survey_bodies(job);
    TRY(add_parts(job));
    made->edges = ARENA_ARRAY(memory, thermal_edge, 3 * (size_t)made->node_count);
    made->areas = ARENA_ZEROED(memory, double, made->node_count);
    if (memory->failed) return error_no_memory(job->report->error);
    for (int i = 0; i < made->part_count; i++) join_cells(made, &made->parts[i]);
    declare_all(job);
    return declaration_end(&job->fields) ? PB_OK : error_no_memory(job->report->error);
}

pb_status thermal_model_create(const void *description, const void *rigid, double timestep,
                               load_report *report, solver_model *model)
{
    builder job = {description, rigid, report, .fields = {report->memory, .model = model}};
    if (!job.description->is_given && job.description->grid_count == 0) return PB_OK;
    arena scratch = {0};
    job.bodies = ARENA_ARRAY(&scratch, body_survey, job.rigid->body_count);
    job.made = arena_copy(report->memory, &(thermal_model){.timestep = timestep}, sizeof *job.made);
    *model = (solver_model){.data = job.made};
    const pb_status status = job.bodies && job.made ? build(&job) : error_no_memory(report->error);
    arena_free(&scratch);
    return status;
}
