// Four contacts at a time, against the same contacts one by one.
#include "src/coupling/impulses.h"
#include "tests/support/differences.h"

enum { POINTS = 61, SHARED_POINT = 23, BOUNCING_POINT = 42, LINKS = 2 };
static const double SUBSTEP = 0.002;

typedef struct {
    vec3 results[POINTS];
    carrier carriers[LINKS];
    spatial sizes[LINKS], columns[LOAD_LENGTH * LINKS * LINKS];
} outcome;

// Points that approach or leave, stick or slide, inside the surface and within its softness. One
// touches a second link. With `alternates`, every other contact is with a twin of the obstacle,
// so there is no quartet.
static void find_outcome(double friction, double softness, bool alternates, outcome *out)
{
    random_stream stream = {11};
    vec3 positions[POINTS];
    double masses[POINTS];
    point_contact items[POINTS + 1];
    point_contacts list = {items, 0};
    *out = (outcome){0};
    for (int l = 0; l < LINKS; l++)
        out->carriers[l] =
            (carrier){.center = draw_vector(&stream, 1),
                      .motion = {draw_vector(&stream, 0.5), draw_vector(&stream, 0.5)}};
    for (int i = 0; i < POINTS; i++) {
        positions[i] = draw_vector(&stream, 1);
        masses[i] = random_between(&stream, 0.001, 0.002);
        out->results[i] = draw_vector(&stream, 1);
        const vec3 normal = vec3_normalize(draw_vector(&stream, 1));
        if (i == SHARED_POINT) out->results[i] = -5 * normal;
        items[list.count++] =
            (point_contact){normal, .gap = random_between(&stream, -0.05, softness), .point = i,
                            .obstacle = alternates && i % 2, .bounces = i == BOUNCING_POINT};
        if (i == SHARED_POINT)
            items[list.count++] = (point_contact){-normal, .point = i, .obstacle = 2};
    }
    const obstacle plain = {.friction = friction, .softness = softness, .restitution = 0.3};
    obstacle obstacles[] = {plain, plain, {.friction = 0.4, .carrier = 1}};
    const point_set points = {POINTS, (double *)positions, masses,
                              .results = (double *)out->results};
    link_block both[LINKS] = {{.count = LINKS}, {.count = LINKS}};
    const coupler_frame frame = {
        .carriers = out->carriers,
        .obstacles = obstacles,
        .sets = &(coupled_points){&points, MATTER_FEM},
        .yielding = list,
        .links = {.count = LINKS, .of_carriers = (int[]){1, 0}, .matrix.blocks.of = both}};
    arena scratch = {0};
    contact_runs runs;
    assert_true(impulses_gather(&frame, list, SUBSTEP, &scratch, &runs));
    assert_int_equal(runs.count, alternates ? 1 : 6);
    impulses_try(&frame, runs, SUBSTEP, NULL);
    impulses_undo(&frame, runs);
    out->carriers[0].motion.linear *= 0.5;
    impulses_try(&frame, runs, SUBSTEP, out->sizes);
    impulses_keep(&frame, runs);
    impulses_add_slopes(&frame, runs, SUBSTEP, out->columns);
    arena_free(&scratch);
}

static void quartets_give_what_single_contacts_do(void **state)
{
    (void)state;
    static const double frictions[] = {0, 0.3, 2}, softnesses[] = {0, 0.1};
    for (size_t i = 0; i < COUNT(frictions) * COUNT(softnesses); i++) {
        outcome together, apart;
        find_outcome(frictions[i / 2], softnesses[i % 2], false, &together);
        find_outcome(frictions[i / 2], softnesses[i % 2], true, &apart);
        assert_true(vec3_norm(apart.carriers[0].load.linear) > 0.1);
        assert_all_close("the outcome", (double *)&together, (double *)&apart,
                         sizeof apart / sizeof(double), 1e-12);
    }
}

SUITE(coupling, cmocka_unit_test(quartets_give_what_single_contacts_do))
