#include "tests/fem/element_rig.h"

#include "src/math/dense.h"

static const double SUBSTEP = 0.1;

void rig_start(element_rig *rig, const element_kind *kind, const element_adjoint *adjoint,
               cell_mesh mesh, int plane)
{
    require(mesh.vertex_count <= RIG_VERTICES && mesh.cell_count <= RIG_ELEMENTS, "too large");
    *rig = (element_rig){kind, adjoint, .is_damped = true};
    rig->body = (fem_body_description){{{"piece", "scene.xml", 7}, mesh, .plane = plane},
                                       .integrator = FEM_IMPLICIT};
    memcpy(rig->inputs.rest, mesh.vertices, 3 * sizeof(double) * (size_t)mesh.vertex_count);
    rig_disturb(rig, 0, 0);
}

void rig_give(element_rig *rig, fem_property property, double value, double spread)
{
    random_stream stream = {property};
    const double usual[] = {value, 0.3, 0.2};
    const int width = fem_properties[property].width;
    for (int i = 0; i < width * RIG_ELEMENTS; i++)
        rig->inputs.of[property][i] =
            usual[i % width] * (1 + random_between(&stream, -spread, spread));
    rig->body.properties[property] = (element_values){rig->inputs.of[property], spread > 0};
}

static element_parameters parameters_in(const element_rig *rig, rig_inputs *inputs)
{
    element_parameters parameters = {.rest = inputs->rest};
    for (int property = 0; property < FEM_PROPERTY_COUNT; property++) {
        const element_values given = rig->body.properties[property];
        if (given.values) parameters.of[property] = inputs->of[property];
        if (given.is_per_element) parameters.strides[property] = fem_properties[property].width;
    }
    return parameters;
}

static pb_status prepare(element_rig *rig, pb_error *error)
{
    const element_parameters parameters = parameters_in(rig, &rig->inputs);
    memset(rig->masses, 0, sizeof rig->masses);
    return rig->kind->prepare(rig->instance, &parameters, rig->masses, error);
}

pb_status rig_create(element_rig *rig, pb_error *error)
{
    const void *layout;
    load_report report = {.memory = &rig->memory, .error = error};
    TRY(rig->kind->create(&rig->body, &report, &rig->pattern, &layout));
    rig->instance = rig->kind->instance_new(layout, &rig->memory);
    rig->pass = rig->adjoint->create(rig->instance, &rig->memory);
    return prepare(rig, error);
}

void rig_disturb(element_rig *rig, double size, uint64_t seed)
{
    random_stream stream = {seed};
    rig_inputs *inputs = &rig->inputs;
    for (int i = 0; i < RIG_UNKNOWNS; i++) {
        inputs->positions[i] = inputs->rest[i] + random_between(&stream, -size, size);
        inputs->previous[i] = inputs->positions[i] + random_between(&stream, -size, size) / 3;
    }
}

element_state rig_state(element_rig *rig)
{
    assert_ok(prepare(rig, &error));
    for (int i = 0; i < RIG_VERTICES; i++) {
        rig->positions[i] = vec3_load(rig->inputs.positions + 3 * i);
        rig->previous[i] = vec3_load(rig->inputs.previous + 3 * i);
    }
    return (element_state){rig->positions, rig->is_damped ? rig->previous : NULL, SUBSTEP,
                           .threads = 1, .scratch = &rig->memory};
}

double rig_evaluate(element_rig *rig, vec3 gradient[RIG_VERTICES])
{
    const element_state state = rig_state(rig);
    double potential;
    memset(gradient, 0, sizeof(vec3) * RIG_VERTICES);
    rig->kind->evaluate(rig->instance, &state, gradient, &potential);
    return potential;
}

typedef double dense[RIG_UNKNOWNS][RIG_UNKNOWNS];

static void fill_hessian(element_rig *rig, bool is_clamped, dense hessian)
{
    const element_state state = rig_state(rig);
    double values[RIG_UNKNOWNS * RIG_UNKNOWNS] = {0};
    rig->kind->add_hessian(rig->instance, &state, is_clamped, values);
    memset(hessian, 0, sizeof(dense));
    for (int row = 0; row < rig->pattern.node_count; row++)
        for (int entry = rig->pattern.starts[row]; entry < rig->pattern.starts[row + 1]; entry++)
            for (int k = 0; k < 9; k++) {
                const int column = rig->pattern.columns[entry];
                const int i = 3 * row + k / 3, j = 3 * column + k % 3;
                hessian[i][j] = values[9 * entry + k];
                if (column != row) hessian[j][i] = hessian[i][j];
            }
}

typedef enum { OF_GRADIENT, OF_POTENTIAL, OF_STRESSES, CALL_COUNT } rig_call;

typedef struct {
    element_rig *rig;
    rig_call call;
} rig_pair;

static void stresses_pair(element_rig *rig, const element_state *state,
                          const element_state_bar *state_bar, loss *l)
{
    enum { MOST = 9 * RIG_ELEMENTS };
    double results[STRESS_COUNT + 1][MOST] = {0}, weights[STRESS_COUNT + 1][MOST];
    element_stresses stresses = {.tensions = results[STRESS_COUNT]};
    element_stresses stresses_bar = {.tensions = weights[STRESS_COUNT]};
    for (int k = 0; k < STRESS_COUNT; k++)
        stresses.of[k] = results[k], stresses_bar.of[k] = weights[k];
    rig->kind->stresses(rig->instance, state, &stresses);
    for (int k = 0; k <= STRESS_COUNT; k++) weigh_all(l, results[k], weights[k], MOST);
    if (l->needs_adjoint) rig->adjoint->stresses(rig->pass, state, &stresses_bar, state_bar);
}

static void call_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const rig_pair *pair = context;
    element_rig *rig = pair->rig;
    rig_inputs *inputs_bar = (rig_inputs *)x_bar;
    memcpy(&rig->inputs, x, sizeof rig->inputs);
    element_state state = rig_state(rig);
    element_wants wants = {.rest = true};
    memset(wants.of, true, sizeof wants.of);
    rig->adjoint->restart(rig->pass, &wants);

    vec3 gradient[RIG_VERTICES] = {0}, bars[2][RIG_VERTICES] = {0};
    const element_state_bar state_bar = {.positions = bars[0], .previous = bars[1]};
    if (pair->call == OF_GRADIENT) {
        rig->kind->evaluate(rig->instance, &state, gradient, NULL);
        for (int i = 0; i < RIG_VERTICES; i++) gradient[i] = weigh_vec3(l, gradient[i]);
        if (l->needs_adjoint) rig->adjoint->gradient(rig->pass, &state, gradient, &state_bar);
    } else if (pair->call == OF_POTENTIAL) {
        double potential;
        state.previous = NULL;
        rig->kind->evaluate(rig->instance, &state, NULL, &potential);
        rig->adjoint->potential(rig->pass, &state, weigh(l, potential), &state_bar);
    } else {
        stresses_pair(rig, &state, &state_bar, l);
    }
    double masses_bar[RIG_VERTICES];
    weigh_all(l, rig->masses, masses_bar, RIG_VERTICES);
    if (!l->needs_adjoint) return;

    const element_parameters parameters = parameters_in(rig, &rig->inputs);
    const element_parameters parameters_bar = parameters_in(rig, inputs_bar);
    rig->adjoint->prepare(rig->pass, &parameters, masses_bar, &parameters_bar);
    for (int i = 0; i < RIG_VERTICES; i++) {
        vec3_add_to(inputs_bar->positions + 3 * i, bars[0][i]);
        vec3_add_to(inputs_bar->previous + 3 * i, bars[1][i]);
    }
}

enum { INPUT_COUNT = sizeof(rig_inputs) / sizeof(double) };

static void check_adjoints(element_rig *rig)
{
    const rig_inputs inputs = rig->inputs;
    bool is_unused[INPUT_COUNT] = {0};
    for (int property = 0; property < FEM_PROPERTY_COUNT; property++) {
        const element_values given = rig->body.properties[property];
        const int values = given.is_per_element ? rig->body.vertices.mesh.cell_count : 1;
        const int used = given.values ? values * fem_properties[property].width : 0;
        for (int i = used; i < 3 * RIG_ELEMENTS; i++)
            is_unused[3 * RIG_UNKNOWNS + 3 * RIG_ELEMENTS * property + i] = true;
    }
    static const char *const names[] = {"gradient", "potential", "stresses"};
    for (rig_call call = 0; call < CALL_COUNT; call++)
        assert_adjoint(&(adjoint_check){names[call], call_pair, &(rig_pair){rig, call},
                                        (const double *)&inputs, INPUT_COUNT,
                                        .is_held = is_unused});
    rig->inputs = inputs;
}

void rig_check_derivatives(element_rig *rig)
{
    const double nudge = 1e-6;
    dense hessian;
    vec3 gradient[RIG_VERTICES], above[RIG_VERTICES], below[RIG_VERTICES];
    rig_evaluate(rig, gradient);
    fill_hessian(rig, false, hessian);
    for (int i = 0; i < RIG_UNKNOWNS; i++) {
        double *position = &rig->inputs.positions[i], column[RIG_UNKNOWNS];
        const double start = *position;
        *position = start + nudge;
        const double high = rig_evaluate(rig, above);
        *position = start - nudge;
        const double low = rig_evaluate(rig, below);
        *position = start;
        assert_close(gradient[i / 3][i % 3], (high - low) / (2 * nudge), 1e-7);
        for (int k = 0; k < RIG_VERTICES; k++)
            vec3_store(column + 3 * k, (above[k] - below[k]) / (2 * nudge));
        assert_all_close("Hessian", hessian[i], column, RIG_UNKNOWNS, 1e-7);
    }
    check_adjoints(rig);
}

// In rising order. The matrix is lost.
static void find_eigenvalues(dense matrix, double values[RIG_UNKNOWNS])
{
    double work[DENSE_EIGEN_WORK * RIG_UNKNOWNS];
    assert_true(dense_eigenvectors(matrix[0], RIG_UNKNOWNS, values, work));
}

void rig_check_clamping(element_rig *rig, bool is_above)
{
    dense exact, clamped, excess;
    double values[RIG_UNKNOWNS];
    for (int i = 0; i < RIG_UNKNOWNS; i++) rig->inputs.positions[i] *= 0.8;
    fill_hessian(rig, false, exact);
    fill_hessian(rig, true, clamped);
    for (int i = 0; i < RIG_UNKNOWNS; i++)
        for (int j = 0; j < RIG_UNKNOWNS; j++) excess[i][j] = clamped[i][j] - exact[i][j];
    find_eigenvalues(exact, values);
    const double noise = 100 * REAL_EPSILON * values[RIG_UNKNOWNS - 1];
    require(values[0] < -10 * noise, "there is nothing to clamp");
    find_eigenvalues(clamped, values);
    require(values[0] > -noise, "the clamped Hessian has the eigenvalue %g", values[0]);
    find_eigenvalues(excess, values);
    require(!is_above || values[0] > -noise, "clamping takes %g away", -values[0]);
}

void rig_check_frames(element_rig *rig)
{
    random_stream stream = {3};
    const rig_inputs inputs = rig->inputs;
    const mat3 turn = quat_to_mat3(draw_rotation(&stream));
    const mat3 other_turn = quat_to_mat3(draw_rotation(&stream));
    vec3 gradient[RIG_VERTICES], turned[RIG_VERTICES];
    const double potential = rig_evaluate(rig, gradient), tolerance = 1e4 * REAL_EPSILON;
    for (int i = 0; i < RIG_VERTICES; i++) {
        vec3_store(rig->inputs.positions + 3 * i,
                   mat3_apply(turn, rig->positions[i]) + vec3_make(1, 2, 3));
        vec3_store(rig->inputs.previous + 3 * i, mat3_apply(other_turn, rig->previous[i]));
    }
    assert_close(rig_evaluate(rig, turned), potential, tolerance);
    for (int i = 0; i < RIG_VERTICES; i++)
        assert_close(vec3_norm(turned[i] - mat3_apply(turn, gradient[i])), 0, tolerance);
    rig->inputs = inputs;
}

static void require_finite(const char *what, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) require(isfinite(numbers[i]), "%s is not finite", what);
}

void rig_check_finite(element_rig *rig)
{
    const rig_inputs inputs = rig->inputs;
    for (rig_call call = 0; call < CALL_COUNT; call++) {
        rig_inputs bar = {0};
        loss l = {.needs_adjoint = true};
        call_pair(&(rig_pair){rig, call}, (const double *)&inputs, (double *)&bar, &l);
        require_finite("a result", &l.value, 1);
        require_finite("a cotangent", (const double *)&bar, INPUT_COUNT);
    }
    for (int is_clamped = 0; is_clamped < 2; is_clamped++) {
        dense hessian;
        fill_hessian(rig, is_clamped, hessian);
        require_finite("the Hessian", (const double *)hessian, sizeof hessian / sizeof(double));
    }
}

// With K the stiffness and C the damping, the substep h is stable if h^2 K + 2 h C <= 4 M.
double rig_substep_share(element_rig *rig)
{
    dense elastic, damped, sum;
    double values[RIG_UNKNOWNS];
    memcpy(rig->inputs.previous, rig->inputs.positions, sizeof rig->inputs.previous);
    rig->is_damped = false;
    fill_hessian(rig, false, elastic);
    rig->is_damped = true;
    fill_hessian(rig, false, damped);
    const double allowed = rig->kind->stable_substep(rig->instance, rig->masses, &rig->memory);
    double low = 0, high = 20 * allowed;
    for (int round = 0; round < 12; round++) {
        const double h = (low + high) / 2;
        for (int i = 0; i < RIG_UNKNOWNS; i++)
            for (int j = 0; j < RIG_UNKNOWNS; j++) {
                const double viscous = SUBSTEP * (damped[i][j] - elastic[i][j]);
                const double mass = sqrt(rig->masses[i / 3] * rig->masses[j / 3]);
                sum[i][j] = mass > 0 ? (h * h * elastic[i][j] + 2 * h * viscous) / mass : 0;
            }
        find_eigenvalues(sum, values);
        *(values[RIG_UNKNOWNS - 1] < 4 ? &low : &high) = h;
    }
    return allowed / low;
}
