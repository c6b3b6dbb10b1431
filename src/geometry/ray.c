#include "src/geometry/ray.h"

// A ray on the edge between two cells of a height field must not slip through. [cells]
#define CELL_OVERLAP 1e-10

typedef struct {
    const collider *target;
    ray ray; // in the shape's frame
    double distance;
    patch patch;
} search;

wide ray_extent(const collider *target)
{
    const vec3 size = target->shape.size;
    switch (target->type) {
    case SHAPE_PLANE: return (wide){size[0], size[1], 0, 1};
    case SHAPE_HEIGHT_FIELD:
        return (wide){target->field->size[0], target->field->size[1], target->field->size[3], 1};
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return (wide){size[0], size[0], size[0], 1};
    case SHAPE_CYLINDER: return (wide){size[0], size[0], size[1], 1};
    default: return (wide){size[0], size[1], size[2], 1};
    }
}

static vec3 triangle_gradient(const height_field *field, int triangle, vec3 *corner)
{
    int nodes[3];
    height_field_triangle(field, triangle, nodes);
    *corner = height_field_vertex(field, nodes[0]);
    return vec3_cross(height_field_vertex(field, nodes[1]) - *corner,
                      height_field_vertex(field, nodes[2]) - *corner);
}

vec3 patch_gradient(const collider *target, patch where, vec3 point)
{
    vec3 corner;
    switch (where.kind) {
    case PATCH_SIDE: return (double)where.sign * vec3_unit(where.index);
    case PATCH_FACE: return target->hull->normals[where.index] / ray_extent(target);
    case PATCH_TRIANGLE: return triangle_gradient(target->field, where.index, &corner);
    default: break;
    }
    const vec3 curvatures = patch_curvatures(target, where);
    return curvatures * curvatures * (point - patch_center(target, where));
}

static vec3 point_at(const search *s, double distance)
{
    return wide_scale_add(distance, s->ray.direction, s->ray.origin);
}

static void offer(search *s, double distance, patch where)
{
    if (!(distance >= 0 && distance < s->distance)) return;
    s->distance = distance;
    s->patch = where;
}

// Both crossings of a round patch or a tube, where their z is from `low` to `high`.
static void meet_curved(search *s, patch where, double low, double high)
{
    const vec3 curvatures = patch_curvatures(s->target, where);
    const vec3 origin = curvatures * (s->ray.origin - patch_center(s->target, where));
    const vec3 direction = curvatures * s->ray.direction;
    const double square = vec3_dot(direction, direction);
    if (!(square > TINY)) return;
    const double middle = -vec3_dot(origin, direction) / square;
    const vec3 nearest = wide_scale_add(middle, direction, origin);
    const double depth = 1 - vec3_dot(nearest, nearest);
    if (!(depth > 0)) return;
    for (int sign = -1; sign <= 1; sign += 2) {
        const double distance = middle + sign * sqrt(depth / square), z = point_at(s, distance)[2];
        if (z >= low && z <= high) offer(s, distance, where);
    }
}

// The height of a height field's edge that runs along `axis`, at a point of it.
static double edge_height(const height_field *field, int axis, int sign, vec3 point)
{
    const int counts[2] = {field->column_count, field->row_count};
    const int strides[2] = {1, field->column_count};
    const double place = (point[axis] / field->size[axis] + 1) / 2 * (counts[axis] - 1);
    const int cell = (int)clamp(floor(place), 0, counts[axis] - 2);
    const double *start = field->elevations + cell * strides[axis] +
                          (sign > 0 ? (counts[!axis] - 1) * strides[!axis] : 0);
    return field->size[2] * (*start + (place - cell) * (start[strides[axis]] - *start));
}

static bool side_has(const collider *target, patch side, vec3 point)
{
    const wide e = ray_extent(target);
    const int u = (side.index + 1) % 3, v = (side.index + 2) % 3;
    if (target->type == SHAPE_CYLINDER)
        return point[0] * point[0] + point[1] * point[1] <= e[0] * e[0];
    if (target->type == SHAPE_PLANE)
        return (e[0] <= 0 || fabs(point[0]) <= e[0]) && (e[1] <= 0 || fabs(point[1]) <= e[1]);
    if (target->type == SHAPE_BOX || side.index == 2)
        return fabs(point[u]) <= e[u] && fabs(point[v]) <= e[v];
    const int along = !side.index;
    return fabs(point[along]) <= e[along] && point[2] >= -e[2] &&
           point[2] <= edge_height(target->field, along, side.sign, point);
}

static void meet_side(search *s, int axis, int sign)
{
    const patch side = {PATCH_SIDE, axis, sign};
    const double rate = s->ray.direction[axis];
    if (fabs(rate) < TINY) return;
    const double distance = (sign * ray_extent(s->target)[axis] - s->ray.origin[axis]) / rate;
    if (side_has(s->target, side, point_at(s, distance))) offer(s, distance, side);
}

static void meet_sides(search *s, int first_axis, int axis_end)
{
    for (int axis = first_axis; axis < axis_end; axis++)
        for (int sign = -1; sign <= 1; sign += 2) meet_side(s, axis, sign);
}

// The ray is inside from the last plane that it enters to the first that it leaves.
static void meet_hull(search *s)
{
    const hull *h = s->target->hull;
    const wide scale = ray_extent(s->target);
    const vec3 origin = s->ray.origin / scale, direction = s->ray.direction / scale;
    double enters = -INFINITY, leaves = INFINITY;
    int entered = 0, left = 0;
    for (int f = 0; f < h->face_count && enters <= leaves; f++) {
        const vec3 corner = h->vertices[h->corners[h->first_corners[f]]];
        const double depth = vec3_dot(h->normals[f], corner - origin);
        const double rate = vec3_dot(h->normals[f], direction);
        if (rate == 0 && depth < 0) return;
        if (rate < 0 && depth / rate > enters) {
            enters = depth / rate;
            entered = f;
        } else if (rate > 0 && depth / rate < leaves) {
            leaves = depth / rate;
            left = f;
        }
    }
    if (enters > leaves) return;
    offer(s, enters, (patch){PATCH_FACE, entered, 0});
    offer(s, leaves, (patch){PATCH_FACE, left, 0});
}

// `grid` is the ray with x and y in cells, from the first node.
static void meet_cell(search *s, ray grid, int row, int column)
{
    const height_field *field = s->target->field;
    for (int half = 0; half < 2; half++) {
        const int triangle = 2 * (row * field->column_count + column) + half;
        vec3 corner;
        const vec3 gradient = triangle_gradient(field, triangle, &corner);
        const double rate = vec3_dot(gradient, s->ray.direction);
        if (rate == 0) continue;
        const double distance = vec3_dot(gradient, corner - s->ray.origin) / rate;
        const vec3 place = grid.origin + distance * grid.direction - vec3_make(column, row, 0);
        const double more = place[half], less = place[!half];
        if (less >= -CELL_OVERLAP && less <= more + CELL_OVERLAP && more <= 1 + CELL_OVERLAP)
            offer(s, distance, (patch){PATCH_TRIANGLE, triangle, 0});
    }
}

// Narrows a span of distances to where the ray is from `low` to `high` along an axis.
static bool clip_span(ray r, int axis, double low, double high, double span[2])
{
    const double start = r.origin[axis], rate = r.direction[axis];
    low -= CELL_OVERLAP;
    high += CELL_OVERLAP;
    if (fabs(rate) < TINY) return start >= low && start <= high;
    span[0] = larger(span[0], ((rate > 0 ? low : high) - start) / rate);
    span[1] = smaller(span[1], ((rate > 0 ? high : low) - start) / rate);
    return span[0] <= span[1];
}

// The first and the last of `count` cells that the ray passes along an axis.
static void cells_passed(ray grid, int axis, const double span[2], int count, int cells[2])
{
    const double start = grid.origin[axis], rate = grid.direction[axis];
    const double near = start + span[0] * rate;
    const double far = fabs(rate) < TINY ? near : start + span[1] * rate;
    cells[0] = (int)larger(smaller(floor(smaller(near, far)), count - 1), 0);
    cells[1] = (int)larger(smaller(floor(larger(near, far)), count - 1), 0);
}

static void meet_terrain(search *s)
{
    const height_field *field = s->target->field;
    const int column_count = field->column_count - 1, row_count = field->row_count - 1;
    const vec3 half = vec3_make(field->size[0], field->size[1], 0);
    const vec3 density = vec3_make(column_count / (2 * half[0]), row_count / (2 * half[1]), 0);
    const ray grid = {density * (s->ray.origin + half), density * s->ray.direction};
    double span[2] = {0, s->distance};
    if (!clip_span(grid, 0, 0, column_count, span) || !clip_span(grid, 1, 0, row_count, span))
        return;
    int columns[2], rows[2];
    cells_passed(grid, 0, span, column_count, columns);
    for (int column = columns[0]; column <= columns[1]; column++) {
        double within[2] = {span[0], smaller(span[1], s->distance)};
        if (!clip_span(grid, 0, column, column + 1, within)) continue;
        cells_passed(grid, 1, within, row_count, rows);
        for (int row = rows[0]; row <= rows[1]; row++) meet_cell(s, grid, row, column);
    }
}

static void meet_shape(search *s)
{
    const double half_length = s->target->shape.size[1];
    const patch tube = {PATCH_TUBE, 0, 0};
    switch (s->target->type) {
    case SHAPE_PLANE:
        if (s->ray.direction[2] < 0) meet_side(s, 2, 1);
        break;
    case SHAPE_HEIGHT_FIELD:
        meet_sides(s, 0, 2);
        meet_side(s, 2, -1);
        meet_terrain(s);
        break;
    case SHAPE_CAPSULE:
        meet_curved(s, tube, -half_length, half_length);
        meet_curved(s, (patch){PATCH_ROUND, 0, 1}, half_length, INFINITY);
        meet_curved(s, (patch){PATCH_ROUND, 0, -1}, -INFINITY, -half_length);
        break;
    case SHAPE_CYLINDER:
        meet_curved(s, tube, -half_length, half_length);
        meet_sides(s, 2, 3);
        break;
    case SHAPE_BOX: meet_sides(s, 0, 3); break;
    case SHAPE_MESH: meet_hull(s); break;
    default: meet_curved(s, (patch){PATCH_ROUND, 0, 0}, -INFINITY, INFINITY);
    }
}

bool ray_cast(const collider *target, ray world, ray_hit *hit)
{
    search s = {
        .target = target, .ray = ray_in_frame(&target->shape, world), .distance = hit->distance};
    meet_shape(&s);
    if (!(s.distance < hit->distance)) return false;
    const vec3 gradient = patch_gradient(target, s.patch, point_at(&s, s.distance));
    *hit = (ray_hit){s.distance, mat3_apply(target->shape.axes, vec3_normalize(gradient)), s.patch};
    return true;
}

bool shape_contains(shape_type type, const shape *s, vec3 point)
{
    vec3 p = mat3_apply_transposed(s->axes, point - s->position);
    const vec3 size = s->size;
    switch (type) {
    case SHAPE_BOX: return fabs(p[0]) < size[0] && fabs(p[1]) < size[1] && fabs(p[2]) < size[2];
    case SHAPE_CYLINDER:
        return fabs(p[2]) < size[1] && p[0] * p[0] + p[1] * p[1] < size[0] * size[0];
    case SHAPE_ELLIPSOID: return vec3_norm(p / (size + (wide){0, 0, 0, 1})) < 1;
    case SHAPE_CAPSULE: p[2] -= clamp(p[2], -size[1], size[1]); return vec3_norm(p) < size[0];
    default: return vec3_norm(p) < size[0];
    }
}
