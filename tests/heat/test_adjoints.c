// Each kernel against differences, and then whole rollouts.
#include "adjoint/heat/gather.h"
#include "adjoint/heat/system.h"
#include "src/engine/sim.h"
#include "tests/heat/bench.h"
#include "tests/support/differences.h"

// An element as a flat array: its scalars, and then each node's position and velocity.
enum { SCALARS = 4, MOST_NUMBERS = SCALARS + 6 * MOST_ELEMENT_NODES };

static heat_element element_from(element_type kind, const double *x)
{
    heat_element e = {kind,         true, .conductivity = x[0], .capacity = x[1], .section = x[2],
                      .delay = x[3]};
    for (size_t a = 0; a < (size_t)element_nodes(kind); a++) {
        e.rest[a] = vec3_load(x + SCALARS + 6 * a);
        e.velocity[a] = vec3_load(x + SCALARS + 6 * a + 3);
    }
    return e;
}

static void add_element_to(double *x_bar, element_type kind, const heat_element *bar)
{
    vec3_add_to(x_bar, vec3_make(bar->conductivity, bar->capacity, bar->section));
    x_bar[3] += bar->delay;
    for (size_t a = 0; a < (size_t)element_nodes(kind); a++) {
        vec3_add_to(x_bar + SCALARS + 6 * a, bar->rest[a]);
        vec3_add_to(x_bar + SCALARS + 6 * a + 3, bar->velocity[a]);
    }
}

static void sample_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    heat_element e = element_from(*(const element_type *)context, x), e_bar = {0};
    sample s;
    sample_at(e.kind, e.rest, (double[]){0.2, 0.3, 0.1}, &s);
    sample_bar s_bar = {.measure = weigh(l, s.measure)};
    for (int a = 0; a < s.count; a++) s_bar.gradients[a] = weigh_vec3(l, s.gradients[a]);
    if (!is_affine(e.kind)) {
        double laplacians[MOST_ELEMENT_NODES], laplacians_bar[MOST_ELEMENT_NODES] = {0};
        sample_laplacians(&s, e.rest, laplacians);
        weigh_all(l, laplacians, laplacians_bar, (size_t)s.count);
        sample_laplacians_adjoint(&s, e.rest, laplacians_bar, &s_bar, e_bar.rest);
    }
    sample_adjoint(&s, &s_bar, e_bar.rest);
    add_element_to(x_bar, e.kind, &e_bar);
}

static void matrices_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    heat_element e = element_from(*(const element_type *)context, x), e_bar = {0};
    const quadrature_rule rule = {(quadrature_point[]){{{0.2, 0.3, 0.1}, 0.4}, {{0.6}, 0.7}}, 2};
    element_matrices m, m_bar = {0};
    element_integrate(&e, rule, &m);
    const size_t n = (size_t)element_nodes(e.kind);
    weigh_all(l, m.volumes, m_bar.volumes, n);
    for (size_t a = 0; a < n; a++) {
        weigh_all(l, m.conductance[a], m_bar.conductance[a], n);
        weigh_all(l, m.capacity[a], m_bar.capacity[a], n);
    }
    element_integrate_adjoint(&e, rule, &m_bar, &e_bar);
    add_element_to(x_bar, e.kind, &e_bar);
}

static void delay_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    heat_element e = element_from(*(const element_type *)context, x), e_bar = {0};
    element_delay_adjoint(&e, weigh(l, element_delay(&e)), &e_bar);
    add_element_to(x_bar, e.kind, &e_bar);
}

static void element_kernels_match_differences(void **state)
{
    (void)state;
    static const element_type kinds[] = {{CELL_SEGMENT, 1},       {CELL_SEGMENT, 2},
                                         {CELL_TRIANGLE, 1},      {CELL_QUADRILATERAL, 1},
                                         {CELL_QUADRILATERAL, 2}, {CELL_TETRAHEDRON, 1}};
    static const double speeds[] = {0, 0.01, 1, 300};
    random_stream stream = {2};
    for (size_t k = 0; k < COUNT(kinds) * COUNT(speeds); k++) {
        const element_type kind = kinds[k % COUNT(kinds)];
        double x[MOST_NUMBERS] = {0.7, 1.3, 0.4, 0.2};
        for (int a = 0; a < element_nodes(kind); a++) {
            const vec3 place =
                is_affine(kind) ? vec3_unit(a - 1) : vec3_load(node_coordinates(kind, a));
            vec3_store(x + SCALARS + 6 * (size_t)a, place + draw_vector(&stream, 0.05));
            vec3_store(x + SCALARS + 6 * (size_t)a + 3,
                       draw_vector(&stream, speeds[k / COUNT(kinds)]));
        }
        const size_t count = SCALARS + 6 * (size_t)element_nodes(kind);
        assert_adjoint(&(adjoint_check){"sample", sample_pair, &kind, .x = x, .count = count});
        assert_adjoint(&(adjoint_check){"matrices", matrices_pair, &kind, .x = x, .count = count});
        assert_adjoint(&(adjoint_check){"delay", delay_pair, &kind, .x = x, .count = count});
    }
}

// A body with every kind of term, off its lattice.
static bench *open_full_body(const cube_mesh *cube, int cells, const char *method)
{
    bench *b = bench_open_divided(
        0.1, 2,
        "per_element='conductivity' capacity='2' temperature='1' %s %s"
        "<fixed vertices='0' temperature='2'/><fixed vertices='0' temperature='3' "
        "per_vertex='true'/>"
        "<flux part='boundary' flux='3' per_element='true' quadrature='simpson'/>"
        "<convection side='+x' coefficient='5' ambient='1' per_vertex='true'/>"
        "<convection %s coefficient='2' ambient='4'/><source power_density='4' per_vertex='true'/>"
        "<source power_density='3'/>"
        "<spot name='s' power='2' centre='.2 .1 0' width='.4' quadrature='monte_carlo' points='3'/>"
        "<spot on='boundary' power='1' centre='.8 0 .1' width='.5' degree='2'/><probe pos='.3 0 "
        "0'/>",
        method, cube_with(cube, cells).text,
        cube->dimension == 1   ? "perimeter='3'"
        : cube->dimension == 2 ? "faces='1'"
                               : "side='-y'");
    random_stream stream = {3};
    for (int role = PB_STATE; role <= PB_PARAMETER; role++) {
        const solver_slot *slot = &b->model->slots[1];
        double *values = slot_values(slot, &b->sim->values).of[role];
        for (size_t i = 0; i < slot->model.lengths[role]; i++)
            if (role != PB_STATE || i > 0) // not the clock
                values[i] += random_between(&stream, -0.02, 0.02) / cells;
    }
    return b;
}

static const char *const METHODS[] = {"vel='3 1 2' per_vertex='vel' integrator='midpoint'",
                                      "lumped='true'", "integrator='steady' vel='1 0 0'"};

static void weigh_constants(loss *l, const heat_body *body, heat_constants own, heat_constants bar)
{
    weigh_all(l, own.conductance, bar.conductance, sparse_length(&body->pattern));
    weigh_all(l, own.matrix, bar.matrix, sparse_length(&body->pattern));
    weigh_all(l, own.volumes, bar.volumes, (size_t)body->node_count);
    weigh_all(l, own.capacities, bar.capacities, (size_t)body->node_count);
    weigh_all(l, own.streams, bar.streams, (size_t)body->node_count);
    for (int t = 0; t < body->description->term_count; t++) {
        weigh_all(l, own.loads[t].weights, bar.loads[t].weights, weight_count(&body->terms[t]));
        const size_t nodes = (size_t)body->terms[t].description->node_count;
        if (own.loads[t].totals) weigh_all(l, own.loads[t].totals, bar.loads[t].totals, nodes);
        if (own.loads[t].drains) weigh_all(l, own.loads[t].drains, bar.loads[t].drains, nodes);
        for (size_t k = 0; own.loads[t].points && k < column_count(&body->terms[t]); k++)
            bar.loads[t].points[k] = weigh_vec3(l, own.loads[t].points[k]);
    }
}

static void assembly_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const heat_body *body = context;
    arena memory = {0};
    const heat_constants own = heat_constants_new(body, &memory);
    const heat_constants bar = heat_constants_new(body, &memory);
    require(!memory.failed, "out of memory");
    heat_assemble(body, x, 0.1, &own);
    weigh_constants(l, body, own, bar);
    if (l->needs_adjoint) assert_true(heat_assemble_adjoint(body, x, 0.1, bar, &memory, x_bar));
    arena_free(&memory);
}

static void loads_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const heat_system *system = context;
    const heat_body *body = system->body;
    for (int t = 0; t < body->description->term_count; t++) {
        double power[MOST_ELEMENT_NODES] = {0}, power_bar[MOST_ELEMENT_NODES] = {0};
        const load_weights load = system->constants.loads[t];
        const double total_bar = weigh(l, load_apply(&body->terms[t], load, x, power));
        weigh_all(l, power, power_bar, (size_t)body->node_count);
        load_apply_adjoint(&body->terms[t], load, x, power_bar, total_bar, (load_weights){0},
                           x_bar);
    }
}

static void assembly_and_loads_match_differences(void **state)
{
    (void)state;
    for (int k = 0; k < 2 * CUBE_COUNT; k++) {
        bench *b = open_full_body(&CUBES[k / 2], 1, METHODS[k % 2]);
        bench_step(b, 1);
        const solver_slot *slot = &b->model->slots[1];
        const field_values values = slot_values(slot, &b->sim->values);
        const heat_system *system = ((const heat_instance *)b->sim->instances[1])->systems;
        assert_adjoint(&(adjoint_check){"assembly", assembly_pair, system->body,
                                        .x = values.of[PB_PARAMETER],
                                        .count = slot->model.lengths[PB_PARAMETER]});
        assert_adjoint(&(adjoint_check){"loads", loads_pair, system, .x = values.of[PB_INPUT],
                                        .count = slot->model.lengths[PB_INPUT]});
        bench_close(b);
    }
}

// Its x is the start, inputs and parameters of the solver's fields, one after the other.
typedef struct {
    const pb_model *model;
    pb_sim *sim;
    pb_tape *tape;
    int steps;
    pb_field only; // the gradient that is read, or -1 for all
} rollout;

#define EACH_FIELD(field, r)                                \
    for (pb_field field = (r)->model->slots[1].first_field; \
         (field) < (r)->model->slots[2].first_field; (field)++)

static pb_role role_of(const rollout *r, pb_field field)
{
    return pb_model_field_info(r->model, field)->role;
}

static double *rollout_start(bench *b, const rollout *r, size_t *count)
{
    double *x = ARENA_ARRAY(&b->memory, double,
                            r->model->lengths[PB_STATE] + r->model->lengths[PB_INPUT] +
                                r->model->lengths[PB_PARAMETER]);
    *count = 0;
    EACH_FIELD(field, r)
    {
        if (role_of(r, field) == PB_OUTPUT) continue;
        assert_ok(pb_get(b->sim, field, x + *count, field_length(r->model, field), &error));
        *count += field_length(r->model, field);
    }
    return x;
}

static void add_gradients(const rollout *r, bool of_inputs, double *room, double *x_bar)
{
    EACH_FIELD(field, r)
    {
        if (role_of(r, field) == PB_OUTPUT) continue;
        const size_t length = field_length(r->model, field);
        if ((role_of(r, field) == PB_INPUT) == of_inputs && (r->only < 0 || r->only == field)) {
            assert_ok(pb_grad_get(r->tape, field, room, length, &error));
            for (size_t i = 0; i < length; i++) x_bar[i] += room[i];
        }
        x_bar += length;
    }
}

static void rollout_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    static double values[1 << 17], bar[1 << 17];
    const rollout *r = context;
    pb_tape_clear(r->tape);
    EACH_FIELD(field, r)
    {
        if (role_of(r, field) == PB_OUTPUT) continue;
        assert_ok(pb_set(r->sim, field, x, field_length(r->model, field), &error));
        x += field_length(r->model, field);
    }
    for (int k = 0; k < r->steps; k++) assert_ok(pb_step(r->sim, &error));
    EACH_FIELD(field, r)
    {
        if (role_of(r, field) != PB_STATE && role_of(r, field) != PB_OUTPUT) continue;
        const size_t length = field_length(r->model, field);
        assert_ok(pb_get(r->sim, field, values, length, &error));
        weigh_all(l, values, memset(bar, 0, sizeof *bar * length), length);
        if (l->needs_adjoint) assert_ok(pb_grad_add(r->tape, field, bar, length, &error));
    }
    for (int k = 0; l->needs_adjoint && k < r->steps; k++) {
        assert_ok(pb_step_back(r->tape, &error));
        add_gradients(r, true, values, x_bar);
    }
    if (l->needs_adjoint) add_gradients(r, false, values, x_bar);
}

static rollout rollout_new(const bench *b, int threads, int steps, long window, pb_field only)
{
    pb_sim *sim =
        pb_sim_new(b->model, &(pb_sim_options){sizeof(pb_sim_options), .threads = threads}, NULL);
    pb_tape *tape = pb_tape_new(
        sim, TAPE(.window = window, .wrt = only < 0 ? NULL : &only, .wrt_count = only >= 0), NULL);
    require(tape, "no tape");
    return (rollout){b->model, sim, tape, steps, only};
}

static void rollout_free(const rollout *r)
{
    pb_tape_free(r->tape);
    pb_sim_free(r->sim);
}

static void steps_and_outputs_match_differences(void **state)
{
    (void)state;
    for (int k = 0; k < 3 * CUBE_COUNT; k++) {
        const cube_mesh *cube = &CUBES[k / 3];
        bench *b = open_full_body(cube, cube->dimension + cube->order > 3 ? 1 : 2, METHODS[k % 3]);
        const rollout r = rollout_new(b, 1, 2, 0, -1);
        size_t count;
        const double *x = rollout_start(b, &r, &count);
        assert_adjoint(&(adjoint_check){cube->format, rollout_pair, &r, .x = x, .count = count});
        rollout_free(&r);
        bench_close(b);
    }
}

// The loss follows the gradients.
static double *gradients_of(bench *b, int threads, long window, pb_field only, size_t *count)
{
    const rollout r = rollout_new(b, threads, 3, window, only);
    const double *x = rollout_start(b, &r, count);
    double *x_bar = ARENA_ZEROED(&b->memory, double, *count + 1);
    loss l = {.weights = {1}, .needs_adjoint = true};
    rollout_pair(&r, x, x_bar, &l);
    x_bar[(*count)++] = l.value;
    const heat_system *system = ((const heat_instance *)r.sim->instances[1])->systems;
    const sparse_work work = sparse_solver_work(system->solver);
    assert_true(work.factorisations <= 1);
    if (!window) assert_int_equal(work.solves, system->body->is_steady ? 1 + 6 : 6 + 6);
    rollout_free(&r);
    return x_bar;
}

// The first body is long enough for threads to share its rows.
static void threads_windows_and_wishes_change_no_bit(void **state)
{
    (void)state;
    for (int k = 0; k < 4; k++) {
        bench *b = k ? open_full_body(&CUBES[2 + k], 2, METHODS[k - 1])
                     : open_full_body(&CUBES[0], 20000, "vel='1 0 0'");
        size_t count, offset = 0;
        const double *all = gradients_of(b, 1, 0, -1, &count);
        assert_same_bits("threads and window", gradients_of(b, 3, 1, -1, &count), all, count);
        for (pb_field field = b->model->slots[1].first_field;
             k && field < b->model->slots[2].first_field; field++) {
            if (pb_model_field_info(b->model, field)->role == PB_OUTPUT) continue;
            const double *one = gradients_of(b, 1, 0, field, &count);
            const size_t length = field_length(b->model, field);
            assert_same_bits(pb_model_field_info(b->model, field)->name, one + offset, all + offset,
                             length);
            offset += length;
        }
        bench_close(b);
    }
}

SUITE(heat, cmocka_unit_test(element_kernels_match_differences),
      cmocka_unit_test(assembly_and_loads_match_differences),
      cmocka_unit_test(steps_and_outputs_match_differences),
      cmocka_unit_test(threads_windows_and_wishes_change_no_bit))
