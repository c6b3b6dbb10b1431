// The surfaces of props, as triangles.
#include "src/geometry/height_field.h"
#include "src/io/scenery/builder.h"

enum { SEGMENTS = 32, CAP_RINGS = SEGMENTS / 4 + 1 };

static bool make_room(triangle_mesh *mesh, int rows, int columns, arena *memory)
{
    *mesh = (triangle_mesh){.points = ARENA_ARRAY(memory, double, 3 * rows * columns),
                            .triangles = ARENA_ARRAY(memory, int, 6 * rows * columns)};
    return mesh->points && mesh->triangles;
}

static void add_point(triangle_mesh *mesh, vec3 point)
{
    vec3_store(mesh->points + 3 * (size_t)mesh->point_count++, point);
}

static void add_quadrilateral(triangle_mesh *mesh, int a, int b, int c, int d)
{
    const int corners[] = {a, b, c, a, c, d};
    memcpy(mesh->triangles + 3 * (size_t)mesh->triangle_count, corners, sizeof corners);
    mesh->triangle_count += 2;
}

// A circle about z, which is joined to the one before it.
static void add_ring(triangle_mesh *mesh, double x_radius, double y_radius, double z)
{
    const int first = mesh->point_count;
    for (int k = 0; k < SEGMENTS; k++) {
        const double angle = 2 * M_PI * k / SEGMENTS;
        add_point(mesh, vec3_make(x_radius * cos(angle), y_radius * sin(angle), z));
        const int a = first + k, b = first + (k + 1) % SEGMENTS;
        if (first) add_quadrilateral(mesh, a - SEGMENTS, b - SEGMENTS, b, a);
    }
}

// An ellipsoid whose halves are `half_length` above and below its centre.
static void add_caps(triangle_mesh *mesh, vec3 radii, double half_length)
{
    for (int ring = 0; ring < 2 * CAP_RINGS; ring++) {
        const bool is_upper = ring >= CAP_RINGS;
        const double angle = M_PI / 2 * ((double)(ring - is_upper) / (CAP_RINGS - 1) - 1);
        add_ring(mesh, radii[0] * cos(angle), radii[1] * cos(angle),
                 radii[2] * sin(angle) + (is_upper ? half_length : -half_length));
    }
}

static void add_box(triangle_mesh *mesh, vec3 half)
{
    static const int faces[][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                   {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int k = 0; k < 8; k++)
        add_point(mesh, half * vec3_make(k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1));
    for (int face = 0; face < 6; face++)
        add_quadrilateral(mesh, faces[face][0], faces[face][1], faces[face][2], faces[face][3]);
}

static bool make_sheet(triangle_mesh *mesh, const height_field *field, vec3 size, arena *memory)
{
    const int columns = field->column_count;
    if (!make_room(mesh, field->row_count, columns, memory)) return false;
    for (int node = 0; node < field->row_count * columns; node++) {
        add_point(mesh, size * height_field_share(field, node));
        if (node >= columns && node % columns)
            add_quadrilateral(mesh, node - columns - 1, node - columns, node, node - 1);
    }
    return true;
}

static bool make_scaled(triangle_mesh *mesh, const triangle_mesh *whole, vec3 scale, arena *memory)
{
    *mesh = *whole;
    mesh->points = ARENA_ARRAY(memory, double, 3 * (size_t)whole->point_count);
    for (size_t at = 0; mesh->points && at < 3 * (size_t)whole->point_count; at += 3)
        vec3_store(mesh->points + at, scale * vec3_load(whole->points + at));
    return mesh->points;
}

static bool make_primitive(triangle_mesh *mesh, shape_type type, vec3 size, arena *memory)
{
    if (!make_room(mesh, 2 * CAP_RINGS, SEGMENTS, memory)) return false;
    if (type == SHAPE_BOX) {
        add_box(mesh, size);
    } else if (type == SHAPE_CYLINDER) {
        for (int ring = 0; ring < 4; ring++) {
            const double radius = ring % 3 ? size[0] : 0;
            add_ring(mesh, radius, radius, ring < 2 ? -size[1] : size[1]);
        }
    } else {
        const vec3 radii = type == SHAPE_ELLIPSOID ? size : vec3_make(size[0], size[0], size[0]);
        add_caps(mesh, radii, type == SHAPE_CAPSULE ? size[1] : 0);
    }
    return true;
}

bool scenery_triangles(const scenery *from, const prop *shown, arena *memory, triangle_mesh *mesh)
{
    static const double level[4] = {0};
    const height_field_description *heights = &shown->heights;
    if (shown->type == SHAPE_MESH)
        return make_scaled(mesh, &from->surfaces[shown->surface], shown->size, memory);
    if (shown->type == SHAPE_PLANE)
        return make_sheet(mesh, &(height_field){2, 2, .elevations = level}, shown->size, memory);
    if (shown->type != SHAPE_HEIGHT_FIELD)
        return make_primitive(mesh, shown->type, shown->size, memory);
    const height_field field = {heights->row_count, heights->column_count,
                                .elevations = heights->elevations};
    return make_sheet(mesh, &field, shown->size, memory);
}
