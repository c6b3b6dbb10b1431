#include "src/geometry/sweep.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

enum { BALLS = 120 };

static void count_visit(void *context, int a, int b)
{
    int *visits = context;
    visits[a < b ? a * BALLS + b : b * BALLS + a]++;
}

// Clouds that are long along each axis, and lattices whose balls tie and just touch. Every third
// ball is not listed, and one is not finite.
static void the_sweep_finds_what_all_pairs_do(void **state)
{
    (void)state;
    random_stream stream = {1};
    arena scratch = {0};
    for (int draw = 0; draw < 12; draw++) {
        vec3 centers[BALLS];
        double radii[BALLS];
        int listed[BALLS], count = 0, visits[BALLS * BALLS] = {0}, found = 0;
        const bool is_lattice = draw >= 9;
        for (int i = 0; i < BALLS; i++) {
            centers[i] = draw_vector(&stream, 2) * (1 + 3 * vec3_unit(draw % 3));
            radii[i] = is_lattice ? 0.5 : random_between(&stream, 0, i % 20 ? 0.7 : 3);
            for (int k = 0; is_lattice && k < 3; k++) centers[i][k] = round(centers[i][k]);
            if (i % 3) listed[count++] = i;
        }
        if (draw % 2) centers[listed[draw - 1]][draw % 3] = NAN;
        assert_true(sweep_overlaps(centers, radii, listed, count, &scratch, count_visit, visits));
        for (int a = 0; a < BALLS; a++)
            for (int b = a; b < BALLS; b++) {
                const bool meet = vec3_norm(centers[a] - centers[b]) <= radii[a] + radii[b];
                assert_int_equal(visits[a * BALLS + b], a != b && a % 3 && b % 3 && meet);
                found += visits[a * BALLS + b];
            }
        assert_true(found >= 20);
    }
    arena_free(&scratch);
}

enum { CROWD = 3000 };

typedef struct {
    long count;
    uint64_t sum; // of a hash of each pair
} tally;

static void tally_visit(void *context, int a, int b)
{
    tally *pairs = context;
    const uint64_t key = (uint64_t)(a < b ? a * CROWD + b : b * CROWD + a) * 0x9e3779b97f4a7c15;
    pairs->count++;
    pairs->sum += key ^ key >> 32;
}

// Some 300 balls lie abreast of each, so the tree is used. A lattice's balls tie and just touch.
static void a_crowd_has_the_pairs_that_trying_all_gives(void **state)
{
    (void)state;
    static vec3 centers[CROWD];
    static double radii[CROWD];
    static int listed[CROWD];
    random_stream stream = {2};
    arena scratch = {0};
    for (int is_lattice = 0; is_lattice <= 1; is_lattice++) {
        for (int i = 0; i < CROWD; i++) {
            centers[i] = draw_vector(&stream, 5);
            radii[i] = is_lattice ? 0.5 : random_between(&stream, 0, i % 200 ? 1 : 4);
            for (int k = 0; is_lattice && k < 3; k++) centers[i][k] = round(centers[i][k]);
            listed[i] = i;
        }
        for (int k = 0; k < 3; k++) centers[100 + k][k] = NAN, centers[200 + k][k] = INFINITY;
        tally found = {0}, expected = {0};
        assert_true(sweep_overlaps(centers, radii, listed, CROWD, &scratch, tally_visit, &found));
        for (int a = 0; a < CROWD; a++)
            for (int b = 0; b < a; b++)
                if (vec3_norm(centers[a] - centers[b]) <= radii[a] + radii[b])
                    tally_visit(&expected, a, b);
        assert_true(expected.count > CROWD);
        assert_int_equal(found.count, expected.count);
        assert_int_equal(found.sum, expected.sum);
    }
    arena_free(&scratch);
}

SUITE(geometry, cmocka_unit_test(the_sweep_finds_what_all_pairs_do),
      cmocka_unit_test(a_crowd_has_the_pairs_that_trying_all_gives))
