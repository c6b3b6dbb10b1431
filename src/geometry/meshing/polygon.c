#include "src/geometry/meshing/polygon.h"

#include <stdlib.h>

#include "src/base/sort.h"
#include "src/geometry/meshing/planar/advance.h"
#include "src/geometry/meshing/planar/curve.h"

#define UNIT_TRIANGLE_AREA 0.4330127018922193
enum { DEFAULT_TRIANGLES = 400 };

pb_status polygon_circle(const double centre[2], double radius, double spacing, arena *memory,
                         polygon_loop *loop, pb_error *error)
{
    enum { LEAST_SIDES = 12, USUAL_SIDES = 24 };
    if (!(radius > 0 && isfinite(radius)))
        return error_set(error, PB_ERROR_ARGUMENT, "radius is %g: give a positive length", radius);
    // A multiple of 4 has vertices at the ends of both axes.
    const double sides =
        spacing > 0 ? larger(4 * round(PI * radius / (2 * spacing)), LEAST_SIDES) : USUAL_SIDES;
    if (sides > MOST_MESH_CELLS) return error_too_many_triangles(error);
    double *points = ARENA_ARRAY(memory, double, 2 * sides);
    if (!points) return error_no_memory(error);
    for (int i = 0; i < (int)sides; i++) {
        points[2 * i] = centre[0] + radius * cos(2 * PI * i / sides);
        points[2 * i + 1] = centre[1] + radius * sin(2 * PI * i / sides);
    }
    loop->points = points;
    loop->count = (int)sides;
    loop->is_curve = true;
    return PB_OK;
}

double polygon_area(const polygon *shape)
{
    double area = 0;
    for (int i = 0; i < shape->loop_count; i++) {
        const polygon_loop *loop = &shape->loops[i];
        const double *p = loop->points;
        double twice = 0;
        for (int k = 2; k + 2 < 2 * loop->count; k += 2)
            twice += (p[k] - p[0]) * (p[k + 3] - p[1]) - (p[k + 1] - p[1]) * (p[k + 2] - p[0]);
        area += (loop->is_hole ? -0.5 : 0.5) * fabs(twice);
    }
    return area;
}

// [m] the length of all loops.
static double polygon_perimeter(const polygon *shape)
{
    double length = 0;
    for (int i = 0; i < shape->loop_count; i++) {
        const double *p = shape->loops[i].points;
        const int end = 2 * shape->loops[i].count;
        for (int k = 0; k < end; k += 2)
            length += hypot(p[(k + 2) % end] - p[k], p[(k + 3) % end] - p[k + 1]);
    }
    return length;
}

double polygon_spacing(const polygon *shape)
{
    const double by_area =
        sqrt(fabs(polygon_area(shape)) / (UNIT_TRIANGLE_AREA * DEFAULT_TRIANGLES));
    return larger(by_area, polygon_perimeter(shape) / (10 * DEFAULT_TRIANGLES));
}

// In the loops' unit, and no more than they are wide.
static pb_status choose_spacing(const polygon *shape, const loop_edges *loops, double given,
                                double *spacing, pb_error *error)
{
    if (!(given >= 0 && isfinite(given)))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the spacing is %g, and must be positive and finite", given);
    const double wanted = given > 0 ? given : polygon_spacing(shape);
    const double triangles = polygon_area(shape) / wanted / wanted / UNIT_TRIANGLE_AREA +
                             polygon_perimeter(shape) / wanted;
    if (triangles > MOST_MESH_CELLS)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a spacing of %g m would give about %.2g triangles, and the most is %d",
                         wanted, triangles, MOST_MESH_CELLS);
    if (wanted < 64 * LOOP_RESOLUTION * loops->unit)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a spacing of %g m is lost in the rounding of coordinates near %.2g m: "
                         "move the polygon nearer to the origin",
                         wanted, loops->unit);
    box2 bounds = segment2_box(loops->edges[0], 0);
    for (int i = 1; i < loops->count; i++)
        bounds = box2_join(bounds, segment2_box(loops->edges[i], 0));
    *spacing = smaller(wanted / loops->unit, M_SQRT2 * box2_extent(bounds));
    return PB_OK;
}

// Returns the new number of each vertex, or NULL if there is no memory.
static int *place_vertices(const tiling *tiles, double unit, int normal, arena *memory,
                           arena *scratch, cell_mesh *mesh)
{
    const int count = mesh->vertex_count = tiles->point_count;
    const int *order = curve_order(tiles->points, count, scratch);
    int *numbers = ARENA_ARRAY(scratch, int, count);
    mesh->vertices = ARENA_ZEROED(memory, double, 3 * count);
    if (!order || !numbers || !mesh->vertices) return NULL;
    for (int i = 0; i < count; i++) {
        numbers[order[i]] = i;
        mesh->vertices[3 * i + plane_axis(normal, 0)] = unit * tiles->points[order[i]].x;
        mesh->vertices[3 * i + plane_axis(normal, 1)] = unit * tiles->points[order[i]].y;
    }
    return numbers;
}

static int lowest_corner(const tile_side *sides, const int *numbers)
{
    const int a = numbers[sides[0].from], b = numbers[sides[1].from], c = numbers[sides[2].from];
    return a < b ? (a < c ? a : c) : (b < c ? b : c);
}

// In the order of their lowest corners.
static bool place_triangles(const tiling *tiles, const int *numbers, arena *memory, arena *scratch,
                            cell_mesh *mesh)
{
    mesh->cell_count = tiles->side_count / 3;
    mesh->cells = ARENA_ARRAY(memory, int, tiles->side_count);
    int *starts = ARENA_ZEROED(scratch, int, tiles->point_count + 1);
    if (!mesh->cells || !starts) return false;
    for (int side = 0; side < tiles->side_count; side += 3)
        starts[lowest_corner(tiles->sides + side, numbers) + 1]++;
    for (int i = 0; i < tiles->point_count; i++) starts[i + 1] += starts[i];
    for (int side = 0; side < tiles->side_count; side += 3) {
        int *cell = mesh->cells + 3 * starts[lowest_corner(tiles->sides + side, numbers)]++;
        for (int k = 0; k < 3; k++) cell[k] = numbers[tiles->sides[side + k].from];
    }
    return true;
}

// The starts of the boundary's edges from `first` to before `end`, and the vertex `last` unless -1.
static bool add_group(cell_mesh *mesh, const char *name, const int *numbers, int first, int end,
                      int last, arena *memory)
{
    int count = end - first;
    int *vertices = ARENA_ARRAY(memory, int, count + 1);
    if (!name || !vertices) return false;
    memcpy(vertices, numbers + first, sizeof *vertices * count);
    if (last >= 0) vertices[count++] = numbers[last];
    qsort(vertices, count, sizeof *vertices, compare_ints);
    mesh->groups[mesh->group_count++] =
        (mesh_group){.name = name, .vertices = vertices, .vertex_count = count};
    return true;
}

static bool add_edge_groups(const edge_link *links, const char *name, const int *numbers, int first,
                            int end, arena *memory, cell_mesh *mesh)
{
    for (int i = first; i < end; i++) {
        if (i + 1 < end && links[i + 1].number == links[i].number) continue;
        if (!add_group(mesh, arena_format(memory, "%s.edge%d", name, links[i].number), numbers,
                       first, i + 1, links[i].next, memory))
            return false;
        first = i + 1;
    }
    return true;
}

static bool add_groups(const polygon *shape, const loop_edges *boundary, const int *numbers,
                       arena *memory, cell_mesh *mesh)
{
    int most = 1;
    for (int i = 0; i < shape->loop_count; i++)
        most += 1 + (shape->loops[i].is_curve ? 0 : shape->loops[i].count);
    mesh->groups = ARENA_ARRAY(memory, mesh_group, most);
    if (!mesh->groups || !add_group(mesh, "boundary", numbers, 0, boundary->count, -1, memory))
        return false;
    for (int i = 0, first = 0, end = 0; i < shape->loop_count; i++, first = end) {
        while (end < boundary->count && boundary->links[end].loop == i) end++;
        const char *name = arena_format(memory, "%s", boundary->names[i]);
        if (!add_group(mesh, name, numbers, first, end, -1, memory)) return false;
        if (!shape->loops[i].is_curve &&
            !add_edge_groups(boundary->links, name, numbers, first, end, memory, mesh))
            return false;
    }
    return true;
}

static pb_status triangulate(const polygon *shape, triangulation_settings settings, arena *memory,
                             arena *scratch, cell_mesh *mesh, pb_error *error)
{
    if (settings.smoothing < 0 || settings.smoothing > MOST_SMOOTHING)
        return error_set(error, PB_ERROR_ARGUMENT, "the smoothing is %d, and must be from 0 to %d",
                         settings.smoothing, MOST_SMOOTHING);
    loop_edges loops, boundary;
    double spacing;
    size_field sizes;
    tiling tiles;
    TRY(loop_edges_read(shape, scratch, &loops, error));
    TRY(choose_spacing(shape, &loops, settings.spacing, &spacing, error));
    TRY(size_field_build(&loops, spacing, scratch, &sizes, error));
    TRY(size_field_split(&sizes, &loops, scratch, &boundary, error));
    TRY(advance_front(&boundary, &sizes, scratch, &tiles, error));
    if (!tiling_improve(&tiles, settings.smoothing, scratch)) return error_no_memory(error);

    cell_mesh made = {.type = CELL_TRIANGLE};
    const int *numbers = place_vertices(&tiles, loops.unit, shape->normal, memory, scratch, &made);
    if (!numbers || !place_triangles(&tiles, numbers, memory, scratch, &made) ||
        !add_groups(shape, &boundary, numbers, memory, &made))
        return error_no_memory(error);
    *mesh = made;
    return PB_OK;
}

pb_status triangulate_polygon(const polygon *shape, triangulation_settings settings, arena *memory,
                              cell_mesh *mesh, pb_error *error)
{
    arena scratch = {0};
    const pb_status status = triangulate(shape, settings, memory, &scratch, mesh, error);
    arena_free(&scratch);
    return status;
}
