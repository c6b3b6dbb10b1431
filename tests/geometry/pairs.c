#include "tests/geometry/pairs.h"

#include <stdio.h>

#include "adjoint/geometry/contact/collide.h"
#include "src/base/sort.h"

collider pair_side(const shape_pair *pair, int side)
{
    return (collider){shape_load(pair->x + side * SHAPE_LENGTH), pair->types[side],
                      .hull = pair->hulls[side]};
}

static height_field field_of(const shape_pair *pair)
{
    return (height_field){FIELD_SIDE, FIELD_SIDE, pair->x + ELEVATIONS, pair->x + FIELD_SIZE};
}

touch_list pair_touches(const shape_pair *pair)
{
    const height_field field = field_of(pair);
    collider first = pair_side(pair, 0), second = pair_side(pair, 1);
    first.field = &field;
    arena_clear(pair->scratch);
    touch *room = ARENA_ARRAY(pair->scratch, touch, MOST_MANIFOLD_POINTS);
    require(room, "out of memory");
    if (pair->is_nearest)
        return (touch_list){room,
                            collide_nearest(&first, &second, pair->reach, pair->scratch, room)};
    return collide(&first, &second, pair->reach, pair->scratch, room);
}

double side_extent(const collider *c, vec3 direction)
{
    if (c->type == SHAPE_PLANE) return vec3_dot(c->shape.position, direction);
    if (c->type != SHAPE_MESH) return extent_of(c->type, &c->shape, direction);
    const vec3 local = c->shape.size * mat3_apply_transposed(c->shape.axes, direction);
    double most = -INFINITY;
    for (int v = 0; v < c->hull->vertex_count; v++)
        most = larger(most, vec3_dot(c->hull->vertices[v], local));
    return most + vec3_dot(c->shape.position, direction);
}

double side_depth(const collider *c, vec3 point)
{
    if (c->type != SHAPE_MESH) return depth_in(c->type, &c->shape, point);
    const hull *h = c->hull;
    const vec3 local = mat3_apply_transposed(c->shape.axes, point - c->shape.position) /
                       (c->shape.size + (wide){0, 0, 0, 1});
    double most = -INFINITY;
    for (int f = 0; f < h->face_count; f++)
        most = larger(
            most, vec3_dot(local - h->vertices[h->corners[h->first_corners[f]]], h->normals[f]));
    return most;
}

static void collide_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    shape_pair pair = *(const shape_pair *)context;
    const bool has_field = pair.types[0] == SHAPE_HEIGHT_FIELD;
    numbers_copy(pair.x, x, has_field ? TERRAIN_PAIR_LENGTH : PAIR_LENGTH);
    const touch_list found = pair_touches(&pair);
    const height_field field = field_of(&pair);
    collider first = pair_side(&pair, 0), second = pair_side(&pair, 1);
    first.field = &field;
    collider_bar first_bar = {0}, second_bar = {0};
    if (has_field) first_bar.field = (height_field_bar){x_bar + ELEVATIONS, x_bar + FIELD_SIZE};
    // The points come in no stated order.
    sort_item *order = ARENA_ARRAY(pair.scratch, sort_item, found.count);
    require(order, "out of memory");
    for (int k = 0; k < found.count; k++) {
        const vec3 mark = found.items[k].position + found.items[k].normal;
        order[k] = (sort_item){vec3_dot(mark, vec3_make(1, 0.37, 0.11)), k};
    }
    assert_true(sort_by_key(order, found.count, pair.scratch));
    for (int k = 0; k < found.count; k++) {
        const touch *point = &found.items[order[k].index];
        touch point_bar = {.position = weigh_vec3(l, point->position)};
        point_bar.normal = weigh_vec3(l, point->normal);
        point_bar.distance = weigh(l, point->distance);
        if (l->needs_adjoint)
            collide_adjoint(&first, &second, point, point_bar, &first_bar, &second_bar);
    }
    shape_load_adjoint(x, &first_bar.shape, x_bar);
    shape_load_adjoint(x + SHAPE_LENGTH, &second_bar.shape, x_bar + SHAPE_LENGTH);
}

void assert_pair_derivatives(const shape_pair *pair, int number)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s-%s %s %d", shape_name(pair->types[0]),
                   shape_name(pair->types[1]), pair->is_nearest ? "distance" : "contact", number);
    const size_t count = pair->types[0] == SHAPE_HEIGHT_FIELD ? TERRAIN_PAIR_LENGTH : PAIR_LENGTH;
    assert_adjoint(&(adjoint_check){name, collide_pair, pair, .x = pair->x, .count = count});
}

void draw_shape(random_stream *stream, double spread, double *x)
{
    vec3_store(x, draw_vector(stream, spread));
    wide_store(x + ROTATION, draw_rotation(stream));
    for (int k = 0; k < 3; k++) x[SIZE + k] = random_between(stream, 0.1, 0.7);
}

hull cube_hull(arena *memory)
{
    double points[24];
    for (int i = 0; i < 8; i++) vec3_store(points + 3 * i, octant_signs(i));
    hull h;
    assert_int_equal(hull_build(points, 8, memory, &h), HULL_OK);
    return h;
}

hull rock_hull(random_stream *stream, int count, arena *memory)
{
    double *points = ARENA_ARRAY(memory, double, 3 * count);
    require(points, "out of memory");
    for (int i = 0; i < count; i++)
        vec3_store(points + 3 * i, vec3_normalize(draw_vector(stream, 1)));
    hull h;
    assert_int_equal(hull_build(points, count, memory, &h), HULL_OK);
    return h;
}

void assert_pair_is_finite(const shape_pair *pair)
{
    double x_bar[TERRAIN_PAIR_LENGTH] = {0};
    loss l = {.weights = {1}, .needs_adjoint = true};
    collide_pair(pair, pair->x, x_bar, &l);
    assert_true(isfinite(l.value));
    assert_int_equal(first_not_finite(x_bar, COUNT(x_bar)), COUNT(x_bar));
}
