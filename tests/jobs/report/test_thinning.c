// Long series, long motions and large meshes are cut down, and keep what a reader looks for.
#include <math.h>
#include <stdlib.h>

#include "src/jobs/report/surface.h"
#include "src/jobs/report/trace.h"
#include "src/jobs/report/track.h"
#include "tests/support/testing.h"

static bool holds(const trace *series, double x, double y)
{
    for (size_t i = 0; i < series->count; i++)
        if (series->points[i].x == x && series->points[i].y == y) return true;
    return false;
}

static void assert_outline(const trace *series, long count, long peak, long dip)
{
    assert_true(holds(series, (double)peak, 7) && holds(series, (double)dip, -7));
    assert_true(series->points[0].x == 0 && series->points[series->count - 1].x == count - 1);
    for (size_t i = 1; i < series->count; i++)
        assert_true(series->points[i - 1].x <= series->points[i].x);
}

static void a_trace_keeps_its_extremes_and_its_ends(void **state)
{
    (void)state;
    for (long count = 5; count < 200000; count = count * 3 / 2) {
        const long peak = count / 3, dip = count - 2;
        trace series = {.limit = 64};
        for (long k = 0; k < count; k++) {
            const double y = k == peak ? 7 : k == dip ? -7 : k % 5 ? sin((double)k) : NAN;
            assert_true(trace_add(&series, (trace_point){(double)k, y}));
            assert_true(series.count <= series.limit);
        }
        assert_true(trace_finish(&series));
        if (count <= 64) assert_int_equal(series.count, count);
        assert_outline(&series, count, peak, dip);
        trace_thin(&series, 8);
        assert_true(series.count <= 12);
        assert_outline(&series, count, peak, dip);
        trace_free(&series);
    }
}

static void a_long_gap_stays_a_gap(void **state)
{
    (void)state;
    trace series = {.limit = 64};
    for (int k = 0; k < 9000; k++)
        assert_true(trace_add(&series, (trace_point){k, k / 3000 == 1 ? INFINITY : 1}));
    size_t gaps = 0;
    for (size_t i = 0; i < series.count; i++) {
        const trace_point point = series.points[i];
        assert_true(point.x >= 3000 && point.x < 6000 ? isnan(point.y) : point.y == 1);
        gaps += isnan(point.y);
    }
    assert_true(gaps > 0);
    trace_free(&series);
}

static void a_track_keeps_even_moments_and_the_last(void **state)
{
    (void)state;
    enum { FRAMES = 1000, MOMENTS = 100001 };
    track motion;
    assert_ok(track_open(&motion, FRAMES, &error));
    for (int k = 0; k < MOMENTS; k++)
        if (track_wants(&motion, k + 1 == MOMENTS))
            track_append(&motion, k)[FRAMES * POSE_LENGTH - 1] = (float)k;
    for (size_t limit = POSE_BUDGET / FRAMES; limit > 40; limit /= 2) {
        track_thin(&motion, limit);
        assert_true(motion.count <= limit && motion.count > limit / 4);
        for (size_t i = 0; i < motion.count; i++) {
            const double wanted = i + 1 < motion.count ? (double)(i * motion.stride) : MOMENTS - 1;
            assert_true(motion.times[i] == wanted);
            assert_true(motion.poses[(i + 1) * FRAMES * POSE_LENGTH - 1] == wanted);
        }
    }
    track_free(&motion);
}

// From the length of their 16-bit corners in Base64.
static size_t written_triangles(const triangle_mesh *mesh, size_t limit)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_true(surface_write(mesh, limit, stream));
    assert_int_equal(fclose(stream), 0);
    const char *key = "\"triangles\":\"u16:", *packed = strstr(text, key);
    require(packed, "no triangles are written");
    const size_t count = strcspn(packed + strlen(key), "\"") / 8;
    free(text);
    return count;
}

static void a_large_mesh_is_coarsened_and_a_small_one_is_not(void **state)
{
    (void)state;
    enum { SIDE = 100, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
    static double points[3 * SIDE * SIDE];
    static int triangles[3 * TRIANGLES];
    triangle_mesh sheet = {points, triangles, .point_count = SIDE * SIDE};
    for (int node = 0; node < SIDE * SIDE; node++) {
        const int row = node / SIDE, column = node % SIDE;
        vec3_store(points + 3 * node, vec3_make(row, column, 0));
        if (row + 1 == SIDE || column + 1 == SIDE) continue;
        const int cell[] = {node, node + 1, node + SIDE, node + 1, node + SIDE + 1, node + SIDE};
        memcpy(triangles + 3 * sheet.triangle_count, cell, sizeof cell);
        sheet.triangle_count += 2;
    }
    assert_int_equal(written_triangles(&sheet, TRIANGLES), TRIANGLES);
    assert_in_range(written_triangles(&sheet, 2000), 1000, 2000);
}

SUITE(thinning, cmocka_unit_test(a_trace_keeps_its_extremes_and_its_ends),
      cmocka_unit_test(a_long_gap_stays_a_gap),
      cmocka_unit_test(a_track_keeps_even_moments_and_the_last),
      cmocka_unit_test(a_large_mesh_is_coarsened_and_a_small_one_is_not))
