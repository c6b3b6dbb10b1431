// Skeletons of capsules, whose axes are the right answer, and parts with a margin.
#include "src/geometry/sample.h"
#include "src/geometry/skeleton/bones.h"
#include "src/geometry/skeleton/voxels.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

typedef struct {
    vec3 from, to;
    double radius;
} limb;

enum { MOST_LIMBS = 8 };

static region_part limb_part(limb own, mat3 turn, double scale)
{
    const vec3 z = vec3_normalize(own.to - own.from);
    const vec3 x = vec3_normalize(vec3_cross(vec3_make(0.3, 0.5, 0.7), z));
    region_part part = {
        .form = {{scale * mat3_apply(turn, (own.from + own.to) / 2),
                  mat3_multiply(turn, (mat3){x, vec3_cross(z, x), z}),
                  scale * vec3_make(own.radius, vec3_norm(own.to - own.from) / 2, 0)},
                 .type = SHAPE_CAPSULE}};
    region_part_bound(&part);
    const vec3 size = part.form.shape.size;
    part.volume = PI * size[0] * size[0] * (2 * size[1] + 4 * size[0] / 3);
    return part;
}

// [radii] from the nearest axis.
static double stray(const limb *limbs, int count, vec3 point)
{
    double least = INFINITY;
    for (const limb *own = limbs; own < limbs + count; own++) {
        const vec3 span = own->to - own->from, arm = point - own->from;
        const double along = clamp(vec3_dot(arm, span) / vec3_dot(span, span), 0, 1);
        least = smaller(least, vec3_norm(arm - along * span) / own->radius);
    }
    return least;
}

// At several turns and sizes: so many bones, each on an axis, and one's end at the end of each
// limb.
static void check_limbs(const limb *limbs, int count, int bone_count)
{
    random_stream stream = {1};
    for (int trial = 0; trial < 3; trial++) {
        const mat3 turn = trial ? quat_to_mat3(draw_rotation(&stream)) : MAT3_IDENTITY;
        const double scale = pow(100, trial - 1);
        region_part parts[MOST_LIMBS];
        for (int k = 0; k < count; k++) parts[k] = limb_part(limbs[k], turn, scale);
        arena memory = {0};
        skeleton found;
        require(skeleton_extract((region){parts, count}, 1000 * scale, &memory, &found),
                "no memory");
        require(found.count == bone_count, "trial %d has %d bones", trial, found.count);
        double gaps[MOST_LIMBS];
        for (int k = 0; k < count; k++) gaps[k] = INFINITY;
        for (int end = 0; end < 2 * found.count; end++) {
            const bone *own = &found.bones[end / 2];
            const vec3 point = mat3_apply_transposed(turn, end % 2 ? own->to : own->from) / scale;
            assert_true(own->parent < end / 2);
            assert_close(stray(limbs, count, point), 0, 0.5);
            for (int k = 0; k < count; k++)
                gaps[k] = smaller(gaps[k], vec3_norm(point - limbs[k].to) / limbs[k].radius);
        }
        for (int k = 0; k < count; k++) assert_close(gaps[k], 0, 1);
        arena_free(&memory);
    }
}

static void a_zigzag_has_a_bone_for_each_stretch(void **state)
{
    (void)state;
    const limb limbs[] = {{{0}, {8}, 1}, {{8}, {8, 8}, 1}, {{8, 8}, {8, 8, 8}, 1}};
    check_limbs(limbs, COUNT(limbs), 3);
}

static void a_star_has_a_ball_and_a_bone_for_each_arm(void **state)
{
    (void)state;
    limb limbs[5];
    for (int k = 0; k < 5; k++)
        limbs[k] = (limb){VEC3_ZERO, 8 * vec3_make(cos(0.4 * PI * k), sin(0.4 * PI * k), 0), 1};
    check_limbs(limbs, COUNT(limbs), 6);
}

static void a_trunk_joins_two_forks(void **state)
{
    (void)state;
    const limb limbs[] = {{{0}, {10}, 1.5},
                          {{0}, {-4, 6}, 1},
                          {{0}, {-4, -6}, 1},
                          {{10}, {14, 6}, 1},
                          {{10}, {14, -6}, 1}};
    check_limbs(limbs, COUNT(limbs), 6);
}

// Steiner's formula: the box, its faces, its edges and its corners.
static void a_margin_rounds_a_box(void **state)
{
    (void)state;
    region_part parts[2] = {
        {.form = {{{1, 2, 3}, MAT3_IDENTITY, {3, 2, 1}}, .type = SHAPE_BOX}, .margin = 1}};
    parts[1] = (region_part){COMBINE_SUBTRACT, .form = parts[0].form};
    for (int k = 0; k < 2; k++) region_part_bound(&parts[k]);
    const region skin = {parts, 2};
    const double volume = 88 + 12 * PI + 4 * PI / 3;
    assert_close(region_volume(skin), volume, 2e-3);
    assert_close(region_part_reach(parts, vec3_make(3, 4, 0)), 11 + 17 + 5, 1e-15);
    arena memory = {0};
    point_cloud cloud;
    require(sample_region(skin, (sampling){SAMPLING_RELAXED, .spacing = 0.5}, &memory, &cloud),
            "no memory");
    assert_close(cloud.count * 0.125, volume, 0.02);
    for (size_t p = 0; p < (size_t)cloud.count; p++) {
        surface_distance found;
        assert_true(distance_find(&parts[0].form, vec3_load(cloud.points + 3 * p), 1, &found) &&
                    found.distance > 0);
    }
    arena_free(&memory);
}

static void a_needle_has_few_voxels(void **state)
{
    (void)state;
    const region_part needle = limb_part((limb){VEC3_ZERO, vec3_unit(0), 1e-9}, MAT3_IDENTITY, 1);
    arena memory = {0};
    voxel_set voxels;
    assert_true(voxels_fill((region){&needle, 1}, &memory, &voxels));
    assert_in_range(voxels.count, 1, 4097);
    arena_free(&memory);
}

SUITE(geometry, cmocka_unit_test(a_needle_has_few_voxels),
      cmocka_unit_test(a_zigzag_has_a_bone_for_each_stretch),
      cmocka_unit_test(a_star_has_a_ball_and_a_bone_for_each_arm),
      cmocka_unit_test(a_trunk_joins_two_forks), cmocka_unit_test(a_margin_rounds_a_box))
