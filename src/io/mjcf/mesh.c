// Opening a <mesh>, and the geoms that take their shape from it.
#include <float.h>
#include <stdlib.h>

#include "src/geometry/hull.h"
#include "src/io/mjcf/reader.h"
#include "src/io/path.h"

static pb_status read_file(mjcf_reader *reader, mesh_asset *mesh)
{
    asset_file file = {.memory = reader->scratch,
                       .report = reader->report,
                       .element = mesh->element,
                       .path = mesh->path};
    const char *type = xml_value(mesh->element, "content_type");
    const char *kind = type && *type ? type + strcspn(type, "/") : path_extension(mesh->path);
    kind = strcmp(kind, "/vnd.mujoco.msh") == 0 ? "msh" : kind + (*kind == '/');
    const int format = word_index(MESH_EXTENSIONS, kind, true);
    if (format < 0)
        return asset_error(&file, "is in no known format: a mesh is one of %s", MESH_EXTENSIONS);
    return mesh_read(&file, (mesh_format)format, &mesh->surface);
}

static pb_status read_written(mjcf_reader *reader, mesh_asset *mesh)
{
    attributes from = attributes_of(reader, mesh->element);
    triangle_mesh *surface = &mesh->surface;
    double *corners;
    const int numbers = read_many_numbers(&from, reader->scratch, "vertex", &surface->points);
    const int count = read_many_numbers(&from, reader->scratch, "face", &corners);
    if (numbers == 0) attributes_fail(&from, "it is empty: it needs a file or vertex");
    if (numbers % 3 || count % 3)
        attributes_fail(&from, "%s must have a multiple of 3 numbers, not %d",
                        numbers % 3 ? "vertex" : "face", numbers % 3 ? numbers : count);
    TRY(from.status);
    surface->point_count = numbers / 3;
    surface->triangle_count = count / 3;
    surface->triangles = ARENA_ARRAY(reader->scratch, int, count);
    if (!surface->triangles) return error_no_memory(reader->report->error);
    for (int i = 0; i < count; i++) {
        const bool is_index = fabs(corners[i]) < numbers && corners[i] == floor(corners[i]);
        surface->triangles[i] = is_index ? (int)corners[i] : -1;
    }
    return PB_OK;
}

#define mesh_error(reader, mesh, format, ...)                                                    \
    element_error((reader)->report, (mesh)->element, "%s%s%s " format, (mesh)->path ? "\"" : "", \
                  (mesh)->path ? (mesh)->path : "it", (mesh)->path ? "\"" : "", __VA_ARGS__)

static pb_status check_surface(mjcf_reader *reader, const mesh_asset *mesh)
{
    const triangle_mesh *surface = &mesh->surface;
    for (int i = 0; i < 3 * surface->point_count; i++)
        if (!(fabs(surface->points[i]) <= FLT_MAX))
            return mesh_error(reader, mesh, "%s", "has a vertex that is not finite");
    for (int i = 0; i < 3 * surface->triangle_count; i++)
        if (surface->triangles[i] < 0 || surface->triangles[i] >= surface->point_count)
            return mesh_error(reader, mesh, "has no vertex for a corner of face %d", i / 3);
    const double *scale = mesh->draft.scale;
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0)
        return mesh_error(reader, mesh, "%s", "is flat, because its scale has a zero");
    return PB_OK;
}

static pb_status require_volume(mjcf_reader *reader, const mesh_asset *mesh)
{
    if (!mesh_is_flat(&mesh->surface)) return PB_OK;
    return mesh_error(reader, mesh, "%s",
                      "is flat: its vertices lie in one plane, so it has no volume (use a thin "
                      "box or a plane)");
}

// The points are given relative to the frame of refpos and refquat, before they are scaled.
static pb_status apply_reference(mjcf_reader *reader, mesh_asset *mesh)
{
    attributes from = attributes_of(reader, mesh->element);
    double position[3] = {0}, orientation[4] = {1};
    read_numbers(&from, "refpos", 3, 3, position);
    read_numbers(&from, "refquat", 4, 4, orientation);
    const mat3 axes = quat_to_mat3(unit_or_fail(&from, "refquat", wide_load(orientation)));
    TRY(from.status);
    for (int i = 0; i < mesh->surface.point_count; i++) {
        double *point = mesh->surface.points + 3 * (size_t)i;
        vec3_store(point, mat3_apply_transposed(axes, vec3_load(point) - vec3_load(position)));
    }
    return PB_OK;
}

static pb_status build_hull(mjcf_reader *reader, const mesh_asset *mesh, const double *points,
                            int count, arena *memory, hull *found)
{
    const hull_status status = hull_build(points, count, memory, found);
    if (status == HULL_NO_MEMORY) return error_no_memory(reader->report->error);
    return status == HULL_OK ? PB_OK : mesh_error(reader, mesh, "%s", "is too flat to have a hull");
}

static pb_status take_hull_faces(mjcf_reader *reader, mesh_asset *mesh)
{
    triangle_mesh *surface = &mesh->surface;
    hull found;
    TRY(build_hull(reader, mesh, surface->points, surface->point_count, reader->scratch, &found));
    const int count = found.first_corners[found.face_count] - 2 * found.face_count;
    int *corners = surface->triangles = ARENA_ARRAY(reader->scratch, int, 3 * count);
    if (!corners) return error_no_memory(reader->report->error);
    surface->triangle_count = count;
    surface->colors = NULL;
    for (int face = 0; face < found.face_count; face++)
        for (int k = 0; k < hull_fan_count(&found, face); k++, corners += 3) {
            hull_fan_triangle(&found, face, k, corners);
            for (int i = 0; i < 3; i++) corners[i] = found.sources[corners[i]];
        }
    return PB_OK;
}

static pb_status weigh_mesh(mjcf_reader *reader, mesh_asset *mesh)
{
    const mesh_inertia inertia = mesh->draft.inertia;
    const vec3 scale = vec3_load(mesh->draft.scale);
    const bool needs_hull = inertia == INERTIA_CONVEX || !mesh->surface.triangle_count;
    if (needs_hull || inertia != INERTIA_SHELL) TRY(require_volume(reader, mesh));
    if (needs_hull) TRY(take_hull_faces(reader, mesh));
    mesh->body = mesh_mass(&mesh->surface, scale,
                           inertia == INERTIA_SHELL   ? MESH_SHELL
                           : inertia == INERTIA_EXACT ? MESH_SOLID
                                                      : MESH_UNSIGNED);
    const vec3 moments = mesh->body.moments;
    if (!(mesh->body.mass > 0 && moments[2] > 0 &&
          moments[0] < 1.000001 * (moments[1] + moments[2])))
        return mesh_error(
            reader, mesh, "%s",
            inertia == INERTIA_EXACT
                ? "has no exact inertia: it is open, or its faces point inwards (try "
                  "inertia=\"convex\")"
                : "has no inertia: its faces enclose nothing, or its scale is absurd");
    mesh_bounds(&mesh->surface, scale, mesh->body.frame, &mesh->lower, &mesh->upper);
    return PB_OK;
}

static pb_status read_surface(mjcf_reader *reader, mesh_asset *mesh)
{
    TRY(mesh->path ? read_file(reader, mesh) : read_written(reader, mesh));
    TRY(check_surface(reader, mesh));
    return apply_reference(reader, mesh);
}

static pb_status open_mesh(mjcf_reader *reader, mesh_asset *mesh)
{
    if (mesh->is_open) return PB_OK;
    TRY(read_surface(reader, mesh));
    TRY(weigh_mesh(reader, mesh));
    mesh->is_open = true;
    return PB_OK;
}

pb_status late_mesh_read(const late_mesh *mesh, load_report *report, triangle_mesh *surface)
{
    mjcf_reader reader = {.scratch = report->memory,
                          .report = report,
                          .c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    if (!reader.c_locale) return error_no_memory(report->error);
    mesh_asset asset = {
        .element = &mesh->element, .draft = built_in_class.mesh, .path = mesh->path};
    pb_status status = read_surface(&reader, &asset);
    if (status == PB_OK && !asset.surface.triangle_count) status = take_hull_faces(&reader, &asset);
    freelocale(reader.c_locale);
    *surface = asset.surface;
    return status;
}

mesh_asset choose_mesh(mjcf_reader *reader, attributes *from)
{
    const int index = read_reference(from, "mesh", &reader->names.meshes, "mesh", LEFT_OUT);
    const char *file = read_text(from, "file");
    if ((index == LEFT_OUT) == (!file || !*file))
        attributes_fail(from, "give it either a mesh from <asset> or a file");
    if (index != LEFT_OUT && is_generated_mesh(reader, index))
        attributes_fail(from, "a built-in or plugin mesh is not supported: give a file");
    mesh_asset mesh = {.element = from->element, .draft = built_in_class.mesh};
    if (index != LEFT_OUT)
        mesh = reader->meshes[index];
    else if (file)
        mesh.path = locate_asset(reader, from->element, file);
    const vec3 scale = vec3_load(mesh.draft.scale) * read_scaling(from);
    vec3_store(mesh.draft.scale, scale);
    return mesh;
}

pb_status read_mesh_triangles(mjcf_reader *reader, mesh_asset *mesh)
{
    if (reader->scratch->failed) return error_no_memory(reader->report->error);
    TRY(read_surface(reader, mesh));
    if (mesh->surface.triangle_count) return PB_OK;
    TRY(require_volume(reader, mesh));
    return take_hull_faces(reader, mesh);
}

pb_status mesh_surface(mjcf_reader *reader, attributes *from, triangle_mesh *surface)
{
    mesh_asset mesh = choose_mesh(reader, from);
    TRY(from->status);
    TRY(read_mesh_triangles(reader, &mesh));
    *surface = mesh.surface;
    for (size_t i = 0; i < 3 * (size_t)surface->point_count; i++) {
        surface->points[i] *= mesh.draft.scale[i % 3];
        if (!(fabs(surface->points[i]) <= FLT_MAX))
            return element_error(reader->report, from->element, "its scale is too large");
    }
    return PB_OK;
}

static int compare_points(const void *first, const void *second)
{
    const double *a = first, *b = second;
    const int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

// Sorts the points, so that their order in the file has no effect, and keeps one of each.
static int keep_distinct(double *points, int count)
{
    qsort(points, (size_t)count, 3 * sizeof *points, compare_points);
    size_t kept = 1;
    for (size_t i = 1; i < (size_t)count; i++)
        if (compare_points(points + 3 * i, points + 3 * (kept - 1)) != 0)
            vec3_store(points + 3 * kept++, vec3_load(points + 3 * i));
    return (int)kept;
}

static pb_status describe_mesh(mjcf_reader *reader, mesh_asset *mesh)
{
    if (mesh->index != LEFT_OUT) return PB_OK;
    TRY(require_volume(reader, mesh));
    arena *memory = reader->report->memory;
    const size_t bytes = 3 * sizeof(double);
    int count = mesh->surface.point_count;
    double *points = arena_copy(reader->scratch, mesh->surface.points, (size_t)count * bytes);
    hull *found = ARENA_ARRAY(memory, hull, 1);
    if (!points || !found) return error_no_memory(reader->report->error);
    count = keep_distinct(points, count);
    TRY(build_hull(reader, mesh, points, count, memory, found));
    mesh_description described = {.origin = mesh->origin,
                                  .points = arena_copy(memory, points, (size_t)count * bytes),
                                  .point_count = count,
                                  .hull = found};
    if (!described.points) return error_no_memory(reader->report->error);
    memcpy(described.scale, mesh->draft.scale, sizeof described.scale);
    pose_store(mesh->body.frame, described.pos, described.quat);
    if (mesh->draft.hull_limit > 0 && mesh->draft.hull_limit < found->vertex_count)
        TRY(element_warning(reader->report, mesh->element,
                            "maxhullvert is passed over: the whole hull collides"));
    mesh->index = reader->rigid->mesh_count;
    APPEND(reader, reader->rigid->meshes, reader->rigid->mesh_count, described);
    return PB_OK;
}

// The half lengths of the box with the mesh's mass and inertia, solid or hollow as the mesh is.
static vec3 inertia_box(const mesh_asset *mesh)
{
    const vec3 moments = (1 / mesh->body.mass) * mesh->body.moments;
    vec3 box = VEC3_ZERO;
    for (int i = 0; i < 3; i++) box[i] = sqrt(1.5 * larger(wide_sum(moments) - 2 * moments[i], 0));
    return box;
}

static vec3 fit_size(const mesh_asset *mesh, mesh_use use)
{
    const vec3 box = use.fits_bounds ? 0.5 * (mesh->upper - mesh->lower) : inertia_box(mesh);
    const double radius = use.fits_bounds ? larger(box[0], box[1]) : (box[0] + box[1]) / 2;
    switch (use.type) {
    case SHAPE_SPHERE:
        return vec3_make(use.fits_bounds ? larger(radius, box[2]) : wide_sum(box) / 3, 0, 0);
    case SHAPE_CAPSULE:
        return vec3_make(radius, larger(box[2] - (use.fits_bounds ? radius : radius / 2), 0), 0);
    case SHAPE_CYLINDER: return vec3_make(radius, box[2], 0);
    default: return box;
    }
}

bool is_generated_mesh(const mjcf_reader *reader, int index)
{
    const xml_element *element = reader->meshes[index].element;
    const char *builtin = xml_value(element, "builtin");
    return element->first_child || (builtin && strcmp(builtin, "none") != 0);
}

pb_status shape_from_mesh(mjcf_reader *reader, mesh_use use, bool collides, geom_description *geom)
{
    mesh_asset *mesh = &reader->meshes[use.mesh];
    TRY(open_mesh(reader, mesh));
    pose frame = mesh->body.frame;
    vec3 size = wide_select(-mesh->lower > mesh->upper, -mesh->lower, mesh->upper);
    if (use.type != GEOM_MESH) {
        look *fitted = arena_copy(reader->report->memory, geom->look, sizeof *fitted);
        if (!fitted) return error_no_memory(reader->report->error);
        fitted->mesh = NULL;
        geom->look = fitted;
        size = use.fitscale * fit_size(mesh, use);
        if (use.fits_bounds) frame.position = pose_apply(frame, 0.5 * (mesh->lower + mesh->upper));
    } else if (collides) {
        TRY(describe_mesh(reader, mesh));
        geom->asset = mesh->index;
    }
    pose_store(pose_compose(pose_load(geom->pos, geom->quat), frame), geom->pos, geom->quat);
    vec3_store(geom->size, size);
    geom->type = use.type;
    return PB_OK;
}
