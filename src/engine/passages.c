#include "src/engine/passages.h"

#include "src/geometry/extent.h"

// Of a mesh's mean edge.
static const double LEAST_WIDTH = 0.5;

// ---- Two bodies of finite elements

typedef struct {
    extent box;
    vec3 velocity; // [m/s] the mean of the vertices'
    bool is_held;
} mesh_course;

static mesh_course course_of(const vertex_body_description *body)
{
    mesh_course course = {EXTENT_EMPTY, .is_held = body->pin_count || body->is_attached};
    for (size_t i = 0; i < (size_t)body->mesh.vertex_count; i++) {
        course.box = extent_add(course.box, vec3_load(body->mesh.vertices + 3 * i));
        course.velocity += vec3_load(body->velocities + 3 * i) / body->mesh.vertex_count;
    }
    return course;
}

// Whether one box meets another, at the start or anywhere on its way along a direction.
static bool runs_into(extent moving, vec3 way, extent standing)
{
    double first = 0, last = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double near = standing.lower[axis] - moving.upper[axis];
        const double far = standing.upper[axis] - moving.lower[axis];
        if (way[axis] == 0) {
            if (near > 0 || far < 0) return false;
            continue;
        }
        first = fmax(first, fmin(near / way[axis], far / way[axis]));
        last = fmin(last, fmax(near / way[axis], far / way[axis]));
    }
    return first <= last;
}

static bool may_meet(const mesh_course *a, const mesh_course *b, vec3 gravity)
{
    return runs_into(a->box, a->velocity - b->velocity, b->box) ||
           (!a->is_held && runs_into(a->box, gravity, b->box)) ||
           (!b->is_held && runs_into(b->box, gravity, a->box));
}

static pb_status warn_of_meeting_bodies(const scene_description *scene, load_report *report)
{
    const fem_description *fem = &scene->fem;
    if (fem->body_count < 2 || scene->coupling.pairs[pair_number(MATTER_FEM, MATTER_FEM)].is_off)
        return PB_OK;
    const rigid_options *options = &scene->rigid.options;
    const vec3 gravity = options->flags.gravity ? vec3_load(options->gravity) : VEC3_ZERO;
    mesh_course *courses = ARENA_ARRAY(report->memory, mesh_course, fem->body_count);
    if (!courses) return error_no_memory(report->error);
    for (int b = 0; b < fem->body_count; b++) {
        const origin *own = &fem->bodies[b].vertices.origin;
        courses[b] = course_of(&fem->bodies[b].vertices);
        for (int a = 0; a < b; a++)
            if (may_meet(&courses[a], &courses[b], gravity))
                return report_warning(
                    report, *own,
                    "'%s' and '%s' may meet, but under the impulse coupler bodies of finite "
                    "elements pass through each other: use coupler=\"ipc\" or \"sap\", or accept "
                    "it with <coupling pair=\"fem fem\" enabled=\"false\"/>",
                    fem->bodies[a].vertices.origin.name, own->name);
    }
    return PB_OK;
}

// ---- A narrow solid and a mesh

typedef struct {
    const origin *solid; // NULL if there is none
    double width;        // [m]
} narrowest;

// [m] the middle one of its three, so that a rod is narrow and a plate is not.
static double shape_width(shape_type type, vec3 size)
{
    if (type == SHAPE_PLANE || type == SHAPE_HEIGHT_FIELD) return INFINITY;
    if (type == SHAPE_SPHERE || type == SHAPE_CAPSULE || type == SHAPE_CYLINDER) return 2 * size[0];
    const vec3 half = wide_absolute(size);
    return 2 * fmax(fmin(half[0], half[1]), fmin(fmax(half[0], half[1]), half[2]));
}

static void narrow(narrowest *found, const origin *solid, double width)
{
    if (width < found->width) *found = (narrowest){solid, width};
}

static narrowest narrowest_tool(const coupling_description *coupling)
{
    narrowest found = {NULL, INFINITY};
    for (int t = 0; t < coupling->tool_count; t++) {
        const tool_description *tool = &coupling->tools[t];
        vec3 size = vec3_load(tool->size);
        if (tool->solid) size *= (tool->solid->upper - tool->solid->lower) / 2;
        narrow(&found, &tool->origin, shape_width(tool->type, size));
    }
    return found;
}

// A body's widest geom stops it, whatever its others are. Those of the world each stand alone.
static pb_status find_narrowest_geom(const rigid_description *rigid, load_report *report,
                                     narrowest *found)
{
    narrowest *widest = ARENA_ZEROED(report->memory, narrowest, rigid->body_count);
    if (!widest) return error_no_memory(report->error);
    for (int g = 0; g < rigid->geom_count; g++) {
        const geom_description *geom = &rigid->geoms[g];
        if (!geom->surface.is_coupled) continue;
        const double width = shape_width(geom->type, vec3_load(geom->size));
        if (geom->body == 0)
            narrow(found, &geom->origin, width);
        else if (width > widest[geom->body].width)
            widest[geom->body] = (narrowest){&geom->origin, width};
    }
    for (int b = 1; b < rigid->body_count; b++)
        if (widest[b].solid) narrow(found, widest[b].solid, widest[b].width);
    return PB_OK;
}

typedef struct {
    const coupling_description *coupling;
    narrowest tool, geom;
    load_report *report;
} narrow_solids;

static pb_status warn_of_narrow_solid(const narrow_solids *solids, matter kind,
                                      const vertex_body_description *body, double margin)
{
    narrowest found = solids->tool;
    if (!solids->coupling->pairs[pair_number(MATTER_RIGID, kind)].is_off)
        narrow(&found, solids->geom.solid, solids->geom.width);
    if (!found.solid) return PB_OK;
    const double edge = cell_mesh_mean_edge(&body->mesh);
    if (found.width + 2 * margin >= LEAST_WIDTH * edge) return PB_OK;
    return report_warning(solids->report, *found.solid,
                          "'%s' is %.3g m wide and the edges of '%s' are about %.3g m long, so it "
                          "can pass between the vertices, which alone touch: refine the mesh%s",
                          found.solid->name, found.width, body->origin.name, edge,
                          kind == MATTER_FEM ? ", or use coupler=\"ipc\" or \"sap\"" : "");
}

static pb_status warn_of_narrow_solids(const scene_description *scene, load_report *report)
{
    narrow_solids solids = {
        &scene->coupling, narrowest_tool(&scene->coupling), {NULL, INFINITY}, report};
    TRY(find_narrowest_geom(&scene->rigid, report, &solids.geom));
    for (int b = 0; b < scene->fem.body_count; b++)
        TRY(warn_of_narrow_solid(&solids, MATTER_FEM, &scene->fem.bodies[b].vertices,
                                 scene->fem.bodies[b].margin));
    for (int b = 0; b < scene->spring.body_count; b++)
        TRY(warn_of_narrow_solid(&solids, MATTER_SPRING, &scene->spring.bodies[b].vertices, 0));
    for (int b = 0; b < scene->pbd.body_count; b++)
        if (!pbd_is_loose(&scene->pbd.bodies[b]))
            TRY(warn_of_narrow_solid(&solids, MATTER_PBD, &scene->pbd.bodies[b].vertices,
                                     scene->pbd.bodies[b].margin));
    return PB_OK;
}

pb_status warn_of_passages(const scene_description *scene, load_report *report)
{
    if (scene->coupling.kind != COUPLER_IMPULSE) return PB_OK;
    TRY(warn_of_meeting_bodies(scene, report));
    return warn_of_narrow_solids(scene, report);
}
