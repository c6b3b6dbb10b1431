#include "tests/fem/element_checks.h"

#include <stdio.h>

#include "src/math/dense.h"

enum { MOST = 36 }; // coordinates, in the checks that take dense matrices

element_wants specimen_wants_all(void)
{
    element_wants wants = {.rest = true};
    for (int property = 0; property < FEM_PROPERTY_COUNT; property++) wants.of[property] = true;
    return wants;
}

static void run_kernel(const trial *t, const element_state_bar *bar, loss *l)
{
    specimen *s = t->s;
    if (t->which == GRADIENT) {
        vec3 *gradient = specimen_gradient(s, NULL);
        for (int vertex = 0; vertex < s->vertex_count; vertex++)
            gradient[vertex] = weigh_vec3(l, gradient[vertex]);
        if (l->needs_adjoint) s->adjoint->gradient(s->pass, &s->state, gradient, bar);
    } else if (t->which == POTENTIAL) {
        double potential;
        s->state.previous = NULL;
        s->kind->evaluate(s->instance, &s->state, NULL, &potential);
        const double potential_bar = weigh(l, potential);
        if (l->needs_adjoint) s->adjoint->potential(s->pass, &s->state, potential_bar, bar);
    } else {
        const element_stresses stresses = specimen_stresses(s);
        for (int which = 0; which < STRESS_COUNT; which++)
            weigh_all(l, stresses.of[which], stresses.of[which],
                      (which == STRESS_VON_MISES ? 1 : 9) * (size_t)s->element_count);
        weigh_all(l, stresses.tensions, stresses.tensions, (size_t)s->element_count);
        if (l->needs_adjoint) s->adjoint->stresses(s->pass, &s->state, &stresses, bar);
    }
}

static void kernel_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const trial *t = context;
    specimen *s = t->s;
    numbers_copy(s->values.all, x, s->length);
    assert_ok(specimen_prepare(s, &error));
    s->state.threads = t->threads;
    const specimen_values values_bar = specimen_view(s, x_bar);
    const element_state_bar bar = {specimen_vectors(s), specimen_vectors(s),
                                   values_bar.activations};
    s->adjoint->restart(s->pass, &t->wants);
    weigh_all(l, s->masses, s->masses, (size_t)s->vertex_count);
    run_kernel(t, &bar, l);
    if (!l->needs_adjoint) return;
    s->adjoint->prepare(s->pass, &s->values.parameters, s->masses, &values_bar.parameters);
    for (int vertex = 0; vertex < s->vertex_count; vertex++) {
        vec3_add_to(values_bar.positions + 3 * vertex, bar.positions[vertex]);
        vec3_add_to(values_bar.previous + 3 * vertex, bar.previous[vertex]);
    }
}

static double *copy_values(specimen *s)
{
    double *copy = arena_copy(&s->memory, s->values.all, sizeof(double) * s->length);
    require(copy, "out of memory");
    return copy;
}

void check_kernel(specimen *s, kernel which, int number)
{
    char name[40];
    (void)snprintf(name, sizeof name, "kernel %d of case %d", which, number);
    const double *x = copy_values(s);
    const trial t = {s, which, specimen_wants_all(), 1};
    assert_adjoint(&(adjoint_check){name, kernel_pair, &t, x, .count = s->length});
    numbers_copy(s->values.all, x, s->length);
    assert_ok(specimen_prepare(s, &error));
}

double *find_cotangents(const trial *t, double *loss_value)
{
    double *x_bar = ARENA_ZEROED(&t->s->memory, double, t->s->length);
    require(x_bar, "out of memory");
    loss l = {.weights = {1}, .needs_adjoint = true};
    kernel_pair(t, copy_values(t->s), x_bar, &l);
    *loss_value = l.value;
    return x_bar;
}

static void assert_moderate(const char *what, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require(fabs(numbers[i]) < 1e6, "%s[%zu] is %g", what, i, numbers[i]);
}

void check_moderate(specimen *s)
{
    for (int is_clamped = 0; is_clamped < 2; is_clamped++)
        assert_moderate("the Hessian", specimen_hessian(s, is_clamped),
                        9 * (size_t)s->vertex_count * s->vertex_count);
    for (kernel which = 0; which < KERNEL_COUNT; which++) {
        double value;
        const trial t = {s, which, specimen_wants_all(), 1};
        assert_moderate("the cotangents", find_cotangents(&t, &value), s->length);
        assert_moderate("the results", &value, 1);
    }
    assert_ok(specimen_prepare(s, &error));
}

static size_t coordinate_count(const specimen *s)
{
    require(3 * s->vertex_count <= MOST, "the specimen has %d vertices", s->vertex_count);
    return 3 * (size_t)s->vertex_count;
}

void check_hessian(specimen *s)
{
    const size_t size = coordinate_count(s);
    double hessian[MOST * MOST], gradient[MOST];
    numbers_copy(hessian, specimen_hessian(s, false), size * size);
    const vec3 *vectors = specimen_gradient(s, NULL);
    for (size_t i = 0; i < size; i++) gradient[i] = vectors[i / 3][i % 3];
    for (size_t j = 0; j < size; j++) {
        const double step = 1e-6, held = s->values.positions[j];
        double column[MOST] = {0}, slope = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
            s->values.positions[j] = held + sign * step;
            assert_ok(specimen_prepare(s, &error));
            double potential;
            vectors = specimen_gradient(s, &potential);
            slope += sign * potential / (2 * step);
            for (size_t i = 0; i < size; i++)
                column[i] += sign * vectors[i / 3][i % 3] / (2 * step);
        }
        s->values.positions[j] = held;
        assert_close(gradient[j], slope, 1e-7);
        assert_all_close("a row of the Hessian", hessian + size * j, column, size, 1e-7);
    }
    assert_ok(specimen_prepare(s, &error));
}

void check_derivatives(specimen *s, int number)
{
    check_hessian(s);
    for (kernel which = 0; which < KERNEL_COUNT; which++) check_kernel(s, which, number);
}

typedef struct {
    double least, greatest;
} spectrum;

// The matrix is lost.
static spectrum spectrum_of(double *matrix, size_t size)
{
    double values[MOST], work[MOST * DENSE_EIGEN_WORK];
    assert_true(dense_eigenvectors(matrix, (int)size, values, work));
    return (spectrum){values[0], values[size - 1]};
}

double check_clamping(specimen *s, bool is_above)
{
    const size_t size = coordinate_count(s);
    double *exact = specimen_hessian(s, false), *added = specimen_hessian(s, true);
    for (size_t i = 0; i < size * size; i++) added[i] -= exact[i];
    const spectrum own = spectrum_of(exact, size);
    const double noise = 100 * REAL_EPSILON * own.greatest;
    const double least = spectrum_of(specimen_hessian(s, true), size).least;
    require(least > -noise, "the clamped Hessian has the eigenvalue %g", least);
    const double taken = -spectrum_of(added, size).least;
    require(!is_above || taken < noise, "clamping takes %g away", taken);
    return own.least / own.greatest;
}

void check_squeezed(specimen *s, bool is_above)
{
    for (int i = 0; i < 3 * s->vertex_count; i++) s->values.positions[i] *= 0.8;
    assert_ok(specimen_prepare(s, &error));
    require(check_clamping(s, is_above) < -1000 * REAL_EPSILON, "there is nothing to clamp");
}

mat3 draw_turn(specimen *s)
{
    const int plane = s->body.vertices.plane;
    return quat_to_mat3(plane == NO_PLANE
                            ? draw_rotation(&s->stream)
                            : quat_exp(vec3_unit(plane) * random_between(&s->stream, -3, 3)));
}

static void move_rigidly(const specimen *s, double *positions, mat3 turn, vec3 shift)
{
    for (int vertex = 0; vertex < s->vertex_count; vertex++)
        vec3_store(positions + 3 * vertex,
                   mat3_apply(turn, vec3_load(positions + 3 * vertex)) + shift);
}

void check_frames(specimen *s, vec3 shift, double potential_tolerance, double force_tolerance)
{
    const size_t count = coordinate_count(s) / 3;
    const mat3 turn = draw_turn(s);
    double before, after;
    vec3 turned[MOST / 3];
    const vec3 *gradient = specimen_gradient(s, &before);
    for (size_t k = 0; k < count; k++) turned[k] = mat3_apply(turn, gradient[k]);
    move_rigidly(s, s->values.positions, turn, shift);
    move_rigidly(s, s->values.previous, draw_turn(s), vec3_make(1, 2, 3));
    assert_ok(specimen_prepare(s, &error));
    gradient = specimen_gradient(s, &after);
    assert_close(after, before, potential_tolerance);
    for (size_t k = 0; k < count; k++)
        assert_close(vec3_norm(gradient[k] - turned[k]), 0, force_tolerance);
}

// With K the stiffness and C the damping, the substep h is stable if h^2 K + 2 h C <= 4 M.
double stable_share(specimen *s)
{
    const size_t size = coordinate_count(s);
    s->state.previous = s->state.positions;
    const double *damped = specimen_hessian(s, false);
    s->state.previous = NULL;
    const double *elastic = specimen_hessian(s, false);
    const double allowed = s->kind->stable_substep(s->instance, s->masses, &s->scratch);
    double low = 0, high = 20 * allowed, sum[MOST * MOST];
    for (int round = 0; round < 12; round++) {
        const double h = (low + high) / 2;
        for (size_t k = 0; k < size * size; k++) {
            const double viscous = SUBSTEP * (damped[k] - elastic[k]);
            const double mass = sqrt(s->masses[k / size / 3] * s->masses[k % size / 3]);
            sum[k] = (h * h * elastic[k] + 2 * h * viscous) / mass;
        }
        *(spectrum_of(sum, size).greatest < 4 ? &low : &high) = h;
    }
    return allowed / low;
}
