// How points lie to facets and to clouds, and the searches that find those.
#include "adjoint/coupling/pairs/touch.h"
#include "src/coupling/pairs/patch.h"
#include "src/math/octet.h"
#include "tests/support/differences.h"

enum { CLOUD_POINTS = 6 };

// The numbers are the offsets from the corners to the point. A solid's inside has the sign -1.
typedef struct {
    int corners;
    double sign;
} facet_case;

static void facet_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const facet_case *own = context;
    const vec3 corners[3] = {-vec3_load(x), -vec3_load(x + 3), -vec3_load(x + 6)};
    const facet_foot foot = facet_touch(corners, own->corners, VEC3_ZERO);
    const pair_touch found = {own->sign * foot.touch.normal, own->sign * foot.touch.distance};
    pair_touch found_bar = {.normal = weigh_vec3(l, found.normal)};
    found_bar.distance = weigh(l, found.distance);
    double weights_bar[3];
    vec3 offsets[3], offsets_bar[3];
    weigh_all(l, foot.weights, weights_bar, (size_t)foot.count);
    for (int k = 0; k < 3; k++) offsets[k] = -corners[foot.corners[k]];
    facet_touch_adjoint(offsets, foot.weights, foot.count, found, found_bar, weights_bar,
                        offsets_bar);
    for (int k = 0; k < foot.count; k++)
        vec3_add_to(x_bar + 3 * (size_t)foot.corners[k], offsets_bar[k]);
}

static void a_facets_foot_has_its_adjoint_on_faces_edges_and_corners(void **state)
{
    (void)state;
    random_stream stream = {1};
    int seen[4] = {0};
    for (int trial = 0; trial < 80; trial++) {
        double x[9];
        draw_numbers(&stream, 1, x, 9);
        const facet_case own = {trial % 4 ? 3 : 2, trial % 3 ? 1 : -1};
        const vec3 corners[3] = {-vec3_load(x), -vec3_load(x + 3), -vec3_load(x + 6)};
        seen[facet_touch(corners, own.corners, VEC3_ZERO).count]++;
        assert_adjoint(&(adjoint_check){"facet", facet_pair, &own, x, .count = 9});
    }
    assert_true(seen[1] && seen[2] && seen[3]);
}

static void cloud_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    vec3 offsets[CLOUD_POINTS], offsets_bar[CLOUD_POINTS];
    double weights[CLOUD_POINTS], weights_bar[CLOUD_POINTS];
    for (size_t j = 0; j < CLOUD_POINTS; j++) offsets[j] = vec3_load(x + 3 * j);
    const cloud_view cloud = {1, 0.7, offsets, CLOUD_POINTS};
    const pair_touch found = cloud_touch(&cloud, weights);
    pair_touch found_bar = {.normal = weigh_vec3(l, found.normal)};
    found_bar.distance = weigh(l, found.distance);
    weigh_all(l, weights, weights_bar, CLOUD_POINTS);
    cloud_touch_adjoint(&cloud, found_bar, weights_bar, weights, offsets_bar);
    for (size_t j = 0; j < CLOUD_POINTS; j++) vec3_add_to(x_bar + 3 * j, offsets_bar[j]);
}

// Particles on one side make it steep, and those all around flat.
static void a_cloud_has_its_adjoint(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int trial = 0; trial < 20; trial++) {
        double x[3 * CLOUD_POINTS];
        draw_numbers(&stream, trial % 2 ? 0.4 : 1, x, COUNT(x));
        for (size_t j = 0; j < CLOUD_POINTS; j++) x[3 * j] += trial % 2;
        assert_adjoint(&(adjoint_check){"cloud", cloud_pair, .x = x, .count = COUNT(x)});
    }
}

static void a_lone_particle_is_a_sphere_and_a_lattice_nearly_flat(void **state)
{
    (void)state;
    random_stream stream = {3};
    vec3 offsets[25] = {{0.3, 0, 1.2, 0}};
    double weights[25];
    const double width = cloud_width(&(pair_body){.spacing = 1});
    assert_close(cloud_touch(&(cloud_view){1, width, offsets, 1}, weights).distance,
                 hypot(0.3, 1.2), 1e-14);
    for (int trial = 0; trial < 100; trial++) {
        vec3 point = draw_vector(&stream, 0.5);
        point[2] = 1;
        for (int j = 0; j < 25; j++)
            offsets[j] = point - vec3_make(j % 5 - 2, floor(j / 5.0) - 2, 0);
        const pair_touch found = cloud_touch(&(cloud_view){1, width, offsets, 25}, weights);
        assert_close(found.distance - 1, 0, 0.03);
        assert_true(found.normal[2] > cos(7 * PI / 180));
    }
}

static void bins_miss_no_point_that_is_near_a_box(void **state)
{
    (void)state;
    enum { POINTS = 300 };
    random_stream stream = {4};
    arena memory = {0};
    member_point points[POINTS];
    for (int trial = 0; trial < 40; trial++) {
        const double reach = random_between(&stream, 0.01, 0.5);
        for (int p = 0; p < POINTS; p++)
            points[p].position = draw_vector(&stream, p || trial % 2 ? 1 : 1e3);
        point_bins bins;
        require(point_bins_make(points, POINTS, reach, 0.02, &memory, &bins), "no memory");
        const vec3 corner = draw_vector(&stream, 1.2);
        const extent box = extent_add((extent){corner, corner}, corner + draw_vector(&stream, 0.5));
        int found[POINTS + OCTET], times[POINTS] = {0};
        for (int k = point_bins_near(&bins, &box, found) - 1; k >= 0; k--) times[found[k]]++;
        for (int p = 0; p < POINTS; p++) {
            const double distance = sqrt(extent_square(box, points[p].position));
            require(times[p] == (distance <= reach) || (times[p] == 1 && distance < reach + 0.01),
                    "point %d of trial %d is found %d times", p, trial, times[p]);
        }
    }
    arena_free(&memory);
}

// Far from the origin, where single precision alone would not do.
static void a_patch_keeps_the_nearest_facet(void **state)
{
    (void)state;
    random_stream stream = {5};
    for (int trial = 0; trial < 300; trial++) {
        const int corners = trial % 3 ? 3 : 2;
        const member_point seeker = {.position = vec3_make(1e3, 0, 0) + draw_vector(&stream, 0.01)};
        vec3 positions[PATCH_FACETS + 2];
        extent box = EXTENT_EMPTY;
        for (int i = 0; i < PATCH_FACETS + 2; i++)
            box = extent_add(box, positions[i] = vec3_make(1e3, 0, 0) + draw_vector(&stream, 0.01));
        int facets[PATCH_FACETS][3], items[OCTET], seekers[OCTET], nearest = 0;
        double least = INFINITY;
        for (int f = 0; f < PATCH_FACETS; f++) {
            facets[f][0] = f, facets[f][1] = f + 1, facets[f][2] = f + corners - 1;
            const double distance =
                facet_touch(positions + f, corners, seeker.position).touch.distance;
            if (distance < least) least = distance, nearest = f;
        }
        float distances[OCTET], bound = 1;
        candidate_list list = {items, seekers, .distances = distances};
        patch_candidates(
            &(patch_query){positions, (const int(*)[3])facets, 0, PATCH_FACETS, box, 0}, &seeker,
            (int[]){0}, 1, &bound, &list);
        bool is_listed = false;
        for (int k = 0; k < list.count; k++)
            is_listed |= items[k] == nearest && distances[k] <= least;
        assert_true(is_listed && bound >= least && bound < least + 2e-6);
    }
}

SUITE(coupling, cmocka_unit_test(a_facets_foot_has_its_adjoint_on_faces_edges_and_corners),
      cmocka_unit_test(a_cloud_has_its_adjoint),
      cmocka_unit_test(a_lone_particle_is_a_sphere_and_a_lattice_nearly_flat),
      cmocka_unit_test(bins_miss_no_point_that_is_near_a_box),
      cmocka_unit_test(a_patch_keeps_the_nearest_facet))
