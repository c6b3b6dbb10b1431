// Point masses that nothing joins, under pins, loads and gravity.
#include "adjoint/vertices/balance.h"
#include "adjoint/vertices/outputs.h"
#include "tests/support/differences.h"

enum { VERTICES = 4, MOST_NUMBERS = 128 };

static const double SUBSTEP = 0.1, GRAVITY = -2;

static double corners[3 * VERTICES] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1};
static int segments[] = {0, 1, 1, 2, 2, 3};
static const int numbers[] = {0, 1, 2, 3};
static const double zeros[3 * VERTICES], shares[] = {0.25, 0.75};

static pin_description pins[] = {{{"hard", "", 0}, numbers, 2, 5, 0, false, zeros},
                                 {{"soft", "", 0}, numbers + 1, 2, 3, 40, true, zeros}};
static load_description loads[] = {{{"shared", "", 0}, numbers + 2, 2, shares, zeros},
                                   {{"apart", "", 0}, numbers, 3, NULL, zeros}};
static const vertex_body_description POINTS = {
    {"points", "", 0},
    {CELL_SEGMENT, VERTICES, 3, corners, segments, NULL, 0},
    zeros,
    NO_PLANE,
    .pins = pins,
    .loads = loads,
    .pin_count = 2,
    .load_count = 2};

typedef struct {
    arena memory;
    vertex_body body;
    vertex_set set;
    solver_model model;
    vertex_system system;
    vertex_frame frame;
    field_values start, end;
} rig;

// `x` has the masses, and then the states, inputs and parameters.
static void run_substep(rig *r, const double *x, double lag)
{
    *r = (rig){.body = {&POINTS, .lag = lag}, .set = {.bodies = &r->body}};
    declaration d = {.memory = &r->memory, .model = &r->model};
    load_report report = {.memory = &r->memory};
    require(!vertex_body_declare(&r->set, &d, &report) && !vertex_set_end(&r->set, &d, &report),
            "the body is refused");
    r->system = vertex_system_new(&r->set, &r->memory);
    numbers_copy(r->system.masses, x, VERTICES);
    r->start = r->end = r->model.initial;
    x += VERTICES;
    for (int role = PB_STATE; role <= PB_PARAMETER; x += r->model.lengths[role++])
        numbers_copy(r->start.of[role], x, r->model.lengths[role]);
    r->start.of[PB_STATE] =
        arena_copy(&r->memory, r->end.of[PB_STATE], sizeof *x * r->model.lengths[PB_STATE]);
    const solver_context context = {r->end,
                                    r->start.of[PB_STATE],
                                    &r->memory,
                                    .threads = 1,
                                    .substep = SUBSTEP,
                                    .is_recorded = true,
                                    .substeps_left = 2};
    require(!vertex_system_prepare(&r->system, &context) &&
                !vertices_show(&r->system, &context, &r->frame),
            "the values are refused");
    const vertex_balance balance = vertex_balance_of(&r->system, 0, &r->frame, r->start, SUBSTEP);
    for (int i = 0; i < VERTICES; i++)
        balance.results[i] = balance.velocities[i] + SUBSTEP * GRAVITY * vec3_unit(2);
    balance_begin(&balance, 1, balance.steps);
    balance_solve_explicitly(&balance, 1, r->end.of[PB_STATE]);
    assert_int_equal(vertices_move(&r->body, &r->frame, &context, 1e3), -1);
    bool all[MOST_NUMBERS];
    vertex_outputs(&r->system, &context, memset(all, true, sizeof all));
}

static void substep_pair(const void *lag, const double *x, double *x_bar, loss *l)
{
    rig r;
    run_substep(&r, x, *(const double *)lag);
    const vertex_pass pass = vertex_pass_new(&r.system, &r.memory);
    adjoint_context context = {r.end, field_values_new(r.model.lengths, &r.memory),
                               .substep = SUBSTEP};
    weigh_all(l, r.end.of[PB_STATE], context.bar.of[PB_STATE], r.model.lengths[PB_STATE]);
    weigh_all(l, r.end.of[PB_OUTPUT], context.bar.of[PB_OUTPUT], r.model.lengths[PB_OUTPUT]);
    bool all[MOST_NUMBERS];
    vertex_outputs_adjoint(&pass, &context, memset(all, true, sizeof all));

    context.values = r.start;
    vec3 residuals_bar[VERTICES];
    const vertex_balance balance = vertex_balance_of(&r.system, 0, &r.frame, r.start, SUBSTEP);
    const vertex_balance_bar bar = vertex_balance_bar_of(&pass, 0, context.bar, residuals_bar);
    vertices_move_adjoint(&pass, &context, &r.frame);
    balance_end_adjoint(&balance, &bar);
    balance_divide_adjoint(&balance, &bar);
    balance_begin_adjoint(&balance, &bar);
    vertices_show_adjoint(&pass, &context);
    for (int i = 0; i < VERTICES; i++) *x_bar++ += pass.masses[i];
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        for (size_t i = 0; i < r.model.lengths[role]; i++) *x_bar++ += context.bar.of[role][i];
    arena_free(&r.memory);
}

static void draw_values(double *x)
{
    random_stream stream = {3};
    for (int i = 0; i < MOST_NUMBERS; i++) x[i] = random_between(&stream, 0.5, 2);
}

static void a_substep_has_its_adjoint(void **state)
{
    (void)state;
    double x[MOST_NUMBERS];
    draw_values(x);
    for (int k = 0; k < 2; k++)
        assert_adjoint(&(adjoint_check){"vertices", substep_pair, &(double){0.5 * k}, x,
                                        .count = MOST_NUMBERS});
}

// The momentum changes by the impulse of the weight, the loads, the pins and the damping.
static void reactions_close_the_balance_of_momentum(void **state)
{
    (void)state;
    double x[MOST_NUMBERS];
    draw_values(x);
    rig r;
    run_substep(&r, x, 0);
    const mass_sums before = mass_sums_of(&r.body, x, r.start.of[PB_STATE]);
    const mass_sums after = mass_sums_of(&r.body, x, r.end.of[PB_STATE]);
    const double damping = r.end.of[PB_PARAMETER][r.body.damping];
    vec3 force = after.mass * (GRAVITY * vec3_unit(2) - damping * after.velocity);
    for (int k = 0; k < 4; k++) force += vec3_load(r.end.of[PB_INPUT] + r.body.loads[0] + 3 * k);
    for (int i = 0; i < VERTICES; i++)
        force += vec3_load(r.end.of[PB_OUTPUT] + r.body.reaction + 3 * i);
    for (int axis = 0; axis < 3; axis++)
        assert_close(after.mass * (after.velocity - before.velocity)[axis], SUBSTEP * force[axis],
                     1e-13);
    arena_free(&r.memory);
}

SUITE(vertices, cmocka_unit_test(a_substep_has_its_adjoint),
      cmocka_unit_test(reactions_close_the_balance_of_momentum))
