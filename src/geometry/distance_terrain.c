#include "src/geometry/distance_terrain.h"

#include "src/geometry/extent.h"

// Where a coordinate lies among `count` nodes that span twice `half`.
static double node_place(double x, double half, int count)
{
    return x > -half ? smaller((x / half + 1) / 2, 1) * (count - 1) : 0;
}

static int cell_of(double x, double half, int count)
{
    return (int)smaller(node_place(x, half, count), count - 2);
}

// [m] of the top, at the place of the field that is nearest from above.
static double height_at(const height_field *field, vec3 point)
{
    const double *size = field->size;
    const int columns = field->column_count, rows = field->row_count;
    const int column = cell_of(point[0], size[0], columns), row = cell_of(point[1], size[1], rows);
    const double x = node_place(point[0], size[0], columns) - column;
    const double y = node_place(point[1], size[1], rows) - row;
    const double *low = field->elevations + row * columns + column, *high = low + columns;
    return size[2] * ((1 - larger(x, y)) * low[0] + fabs(x - y) * (x > y ? low[1] : high[0]) +
                      smaller(x, y) * high[1]);
}

typedef struct {
    vec3 point;
    triangle_foot foot;
    int closest;
} terrain_search;

static void search_cell(const height_field *field, int row, int column, terrain_search *search)
{
    const int node = row * field->column_count + column;
    const double *size = field->size, *low = field->elevations + node;
    const double *high = low + field->column_count;
    const vec3 cell =
        vec3_make(2 * size[0] / (field->column_count - 1), 2 * size[1] / (field->row_count - 1), 0);
    extent box = {vec3_make(column * cell[0] - size[0], row * cell[1] - size[1], 0), VEC3_ZERO};
    box.upper = box.lower + cell;
    box.lower[2] = size[2] * smaller(smaller(low[0], low[1]), smaller(high[0], high[1]));
    box.upper[2] = size[2] * larger(larger(low[0], low[1]), larger(high[0], high[1]));
    if (extent_square(box, search->point) > search->foot.distance * search->foot.distance) return;
    for (int index = 2 * node; index < 2 * node + 2; index++) {
        const triangle t = terrain_triangle(field, index);
        const triangle_foot foot = triangle_closest(&t, search->point);
        if (foot.distance >= search->foot.distance) continue;
        search->foot = foot;
        search->closest = index;
    }
}

// The cell under the point comes first, since it bounds how far the search must go.
static terrain_search search_top(const height_field *field, vec3 point, double reach)
{
    const double *size = field->size;
    const int columns = field->column_count, rows = field->row_count;
    const int own_row = cell_of(point[1], size[1], rows);
    const int own_column = cell_of(point[0], size[0], columns);
    terrain_search search = {point, {.distance = reach * (1 + TINY) + TINY}, -1};
    search_cell(field, own_row, own_column, &search);
    const double radius = search.foot.distance;
    const int last_row = cell_of(point[1] + radius, size[1], rows);
    const int first_column = cell_of(point[0] - radius, size[0], columns);
    const int last_column = cell_of(point[0] + radius, size[0], columns);
    for (int row = cell_of(point[1] - radius, size[1], rows); row <= last_row; row++)
        for (int column = first_column; column <= last_column; column++)
            if (row != own_row || column != own_column) search_cell(field, row, column, &search);
    return search;
}

surface_distance terrain_distance(const height_field *field, vec3 point, double reach)
{
    vec3 in_box = point;
    const vec3 box = terrain_walls(field, &in_box);
    const solid_distance d = solid_distance_at(SHAPE_BOX, box, in_box);
    const surface_distance wall = {d.distance, mat3_apply(d.outward, d.weights), -1};
    const bool is_above = point[2] > height_at(field, point);
    if (wall.distance > (is_above ? reach : 0)) return wall;
    const terrain_search top = search_top(field, point, is_above ? reach : -wall.distance);
    if (top.closest < 0) return is_above ? (surface_distance){INFINITY, VEC3_ZERO, -1} : wall;
    // Round-off could put a point that is on a face to either side of it.
    const bool leads_out = top.foot.part == WHOLE_FACE ? top.foot.direction[2] > 0 : is_above;
    const double sign = leads_out ? 1 : -1;
    return (surface_distance){sign * top.foot.distance, sign * top.foot.direction, top.closest};
}
