#include "adjoint/geometry/ray.h"
#include "adjoint/math/quat.h"
#include "tests/support/differences.h"

// A ray, a shape's position, rotation and size, and a height field's size and elevations.
enum { ORIGIN = 0, DIRECTION = 3, POSITION = 6, ROTATION = 9, SIZE = 13, FIELD_SIZE = 16 };
enum { ROWS = 3, COLUMNS = 4, ELEVATIONS = FIELD_SIZE + 4, INPUTS = ELEVATIONS + ROWS * COLUMNS };
enum { POSES = 100 };

typedef struct {
    shape_type type;
    hull hull;
} subject;

static collider collider_at(const subject *s, const double *x, height_field *field)
{
    *field = (height_field){ROWS, COLUMNS, x + ELEVATIONS, x + FIELD_SIZE};
    const mat3 axes = quat_to_mat3(quat_normalize(wide_load(x + ROTATION)));
    return (collider){.shape = {vec3_load(x + POSITION), axes, vec3_load(x + SIZE)},
                      .type = s->type,
                      .hull = &s->hull,
                      .field = field};
}

static ray ray_at(const double *x)
{
    return (ray){vec3_load(x + ORIGIN), vec3_load(x + DIRECTION)};
}

static bool cast(const subject *s, const double *x, ray_hit *hit)
{
    height_field field;
    const collider target = collider_at(s, x, &field);
    *hit = (ray_hit){.distance = INFINITY};
    return ray_cast(&target, ray_at(x), hit);
}

// From inside as often as from outside, towards the shape's middle.
static void draw_pose(random_stream *stream, const subject *s, double *x)
{
    for (int i = SIZE; i < INPUTS; i++) x[i] = random_between(stream, 0.3, 1);
    if (s->type == SHAPE_MESH && draw_index(stream, 2)) x[SIZE] *= -1;
    draw_numbers(stream, 0.2, x + POSITION, 3);
    wide_store(x + ROTATION, draw_rotation(stream));
    draw_numbers(stream, 1, x + ORIGIN, 3);
    vec3_store(x + DIRECTION, vec3_normalize(draw_vector(stream, 0.5) - vec3_load(x + ORIGIN)));
}

static subject subject_of(shape_type type, arena *memory)
{
    subject s = {.type = type};
    double corners[24];
    for (int k = 0; k < 8; k++) vec3_store(corners + 3 * k, octant_signs(k));
    assert_int_equal(hull_build(corners, 8, memory, &s.hull), HULL_OK);
    return s;
}

static void ray_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    ray_hit hit;
    if (!cast(context, x, &hit)) return;
    ray_hit hit_bar = {.distance = weigh(l, hit.distance)};
    hit_bar.normal = weigh_vec3(l, hit.normal);

    height_field field;
    const collider target = collider_at(context, x, &field);
    ray ray_bar = {0};
    shape shape_bar = {0};
    ray_cast_adjoint(&target, ray_at(x), &hit, &hit_bar, &ray_bar, &shape_bar,
                     (height_field_bar){x_bar + ELEVATIONS, x_bar + FIELD_SIZE});
    vec3_add_to(x_bar + ORIGIN, ray_bar.origin);
    vec3_add_to(x_bar + DIRECTION, ray_bar.direction);
    vec3_add_to(x_bar + POSITION, shape_bar.position);
    vec3_add_to(x_bar + SIZE, shape_bar.size);
    const vec3 turn_bar = mat3_turn_adjoint(target.shape.axes, shape_bar.axes);
    quat_add_to(x_bar + ROTATION,
                quat_turn_adjoint(wide_load(x + ROTATION),
                                  mat3_apply_transposed(target.shape.axes, turn_bar)));
}

static void adjoint_equals_differences(void **state)
{
    (void)state;
    arena memory = {0};
    random_stream stream = {1};
    for (shape_type type = 0; type < SHAPE_TYPE_COUNT; type++) {
        const subject s = subject_of(type, &memory);
        for (int count = 0; count < POSES;) {
            double x[INPUTS];
            ray_hit hit;
            draw_pose(&stream, &s, x);
            if (!cast(&s, x, &hit)) continue;
            assert_adjoint(
                &(adjoint_check){shape_name(type), ray_pair, &s, .x = x, .count = INPUTS});
            count++;
        }
    }
    arena_free(&memory);
}

// Just short of a hit the ray is on the side that it started on, and just past it on the other.
static void a_hit_is_the_first_crossing(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (shape_type type = SHAPE_SPHERE; type <= SHAPE_BOX; type++)
        for (int count = 0; count < POSES; count++) {
            const subject s = {.type = type};
            double x[INPUTS];
            draw_pose(&stream, &s, x);
            height_field field;
            const shape solid = collider_at(&s, x, &field).shape;
            const ray r = ray_at(x);
            const bool starts_inside = shape_contains(type, &solid, r.origin);
            ray_hit hit;
            const bool meets = cast(&s, x, &hit);
            const double end = meets ? hit.distance - 1e-9 : 4;
            for (int k = 0; k <= 50; k++)
                assert_true(shape_contains(type, &solid, r.origin + end * k / 50 * r.direction) ==
                            starts_inside);
            if (!meets) continue;
            const vec3 point = r.origin + hit.distance * r.direction;
            assert_true(shape_contains(type, &solid, point - 1e-9 * hit.normal));
            assert_false(shape_contains(type, &solid, point + 1e-9 * hit.normal));
        }
}

static void assert_meets_as_a_box(const subject *s, const double *x)
{
    ray_hit hit, box_hit;
    assert_int_equal(cast(s, x, &hit), cast(&(subject){.type = SHAPE_BOX}, x, &box_hit));
    if (isinf(hit.distance)) return;
    assert_close(hit.distance, box_hit.distance, 1e-12);
    assert_close(vec3_dot(hit.normal, box_hit.normal), 1, 1e-12);
}

static void a_mesh_cube_and_a_level_field_are_boxes(void **state)
{
    (void)state;
    arena memory = {0};
    random_stream stream = {3};
    const subject cube = subject_of(SHAPE_MESH, &memory), level = {.type = SHAPE_HEIGHT_FIELD};
    for (int count = 0; count < 3 * POSES; count++) {
        double x[INPUTS];
        draw_pose(&stream, &level, x);
        numbers_copy(x + FIELD_SIZE, (double[]){x[SIZE], x[SIZE + 1], x[SIZE + 2], x[SIZE + 2]}, 4);
        for (int i = ELEVATIONS; i < INPUTS; i++) x[i] = 1;
        if (count < ROWS * COLUMNS) { // straight down a line of the grid
            const double ray_and_pose[SIZE] = {
                x[SIZE] * (count - 5.5) / 6, 0, 2, 0, 0, -1, 0, 0, 0, 1};
            numbers_copy(x, ray_and_pose, SIZE);
        }
        assert_meets_as_a_box(&cube, x);
        assert_meets_as_a_box(&level, x);
    }
    arena_free(&memory);
}

SUITE(geometry, cmocka_unit_test(adjoint_equals_differences),
      cmocka_unit_test(a_hit_is_the_first_crossing),
      cmocka_unit_test(a_mesh_cube_and_a_level_field_are_boxes))
