#include "src/math/sparse/symmetric.h"

// Omega of the preconditioner. On elastic lattices, 1.2 takes up to 15% fewer iterations than 1.
#define OVER_RELAXATION 1.2

// With a unit diagonal, a curvature below this is round-off.
#define LEAST_CURVATURE (4 * DBL_EPSILON)

// They need iterations in proportion to the condition number, and not to its root.
enum { MOST_STATIONARY_ITERATIONS = 100000 };

symmetric_solver symmetric_solver_new(const sparse_layout *layout, sparse_method method,
                                      arena *memory)
{
    symmetric_solver solver = {.matrix = scaled_matrix_new(
                                   layout, method <= SPARSE_CHOLMOD ? OVER_RELAXATION : 1, memory)};
    conjugate_vectors *v = &solver.vectors;
    double **vectors[] = {&v->x, &v->r, &v->p, &v->t, &v->u, &solver.spare[0], &solver.spare[1]};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = ARENA_ARRAY(memory, double, scaled_length(&solver.matrix));
    return solver;
}

void symmetric_multiply(symmetric_solver *solver, const double *x, double *y, int threads)
{
    scale_motion(&solver->matrix, x, solver->spare[0]);
    sweep_multiply(&solver->matrix, solver->spare[0], solver->spare[1], threads);
    unscale_force(&solver->matrix, solver->spare[1], y);
}

static sparse_outcome end_round(const symmetric_solver *solver, const sparse_round *round,
                                long iterations, sparse_outcome outcome)
{
    unscale_motion(&solver->matrix, solver->vectors.x, round->correction);
    round->work->iterations += iterations;
    return outcome;
}

sparse_outcome conjugate_gradients(symmetric_solver *solver, const sparse_round *round)
{
    const scaled_matrix *matrix = &solver->matrix;
    const conjugate_vectors *v = &solver->vectors;
    const size_t length = scaled_length(matrix);
    if (!matrix->has_plain_diagonal) return SPARSE_INDEFINITE;
    vector_clear(v->x, length);
    if (!round->may_resume || solver->square == 0) {
        scale_force(matrix, round->residual, v->u);
        sweep_forward(matrix, v->u, v->r, round->threads);
        vector_clear(v->p, length);
        vector_clear(v->t, length);
        solver->square = vector_dot(v->r, v->r, length);
        solver->beta = 0;
    }
    const double goal = round->reduction * round->reduction * solver->square;
    const long most =
        round->most_iterations ? round->most_iterations : most_krylov_iterations(length);
    for (long iteration = 1; iteration <= most; iteration++) {
        const direction_sums along = sweep_direction(matrix, v, solver->beta, round->threads);
        if (!(along.curvature > LEAST_CURVATURE * along.square))
            return end_round(solver, round, iteration, SPARSE_INDEFINITE);
        const double square =
            sweep_advance(matrix, v, solver->square / along.curvature, round->threads);
        solver->beta = square / solver->square;
        solver->square = square;
        if (square <= goal) return end_round(solver, round, iteration, SPARSE_SOLVED);
    }
    return end_round(solver, round, most, SPARSE_UNCONVERGED);
}

// x += w p, with p = r for Jacobi and p = (1 + L)^-1 r for Gauss-Seidel. The energy falls only if
// w is below twice the best step along p. Gauss-Seidel's w = 1 always is. Jacobi's starts at 1,
// and is cut whenever it comes near that limit.
static sparse_outcome relax(symmetric_solver *solver, const sparse_round *round, bool is_jacobi)
{
    const scaled_matrix *matrix = &solver->matrix;
    const conjugate_vectors v = solver->vectors;
    const size_t length = scaled_length(matrix);
    if (!matrix->has_plain_diagonal) return SPARSE_INDEFINITE;
    vector_clear(v.x, length);
    scale_force(matrix, round->residual, v.r);
    const double goal = round->reduction * vector_norm(v.r, length), *p = is_jacobi ? v.r : v.p;
    double w = 1;
    for (long iteration = 1; iteration <= MOST_STATIONARY_ITERATIONS; iteration++) {
        if (!is_jacobi) sweep_forward(matrix, v.r, v.p, round->threads);
        sweep_multiply(matrix, p, v.u, round->threads);
        const double curvature = vector_dot(p, v.u, length), square = vector_dot(p, p, length);
        if (!(curvature > LEAST_CURVATURE * square))
            return end_round(solver, round, iteration, SPARSE_INDEFINITE);
        if (is_jacobi && w * curvature > 1.8 * square) w = 1.6 * square / curvature;
        vector_mix(v.x, w, p, 1, length);
        vector_mix(v.r, -w, v.u, 1, length);
        if (vector_norm(v.r, length) <= goal)
            return end_round(solver, round, iteration, SPARSE_SOLVED);
    }
    return end_round(solver, round, MOST_STATIONARY_ITERATIONS, SPARSE_UNCONVERGED);
}

sparse_outcome jacobi_iterations(symmetric_solver *solver, const sparse_round *round)
{
    return relax(solver, round, true);
}

sparse_outcome gauss_seidel_iterations(symmetric_solver *solver, const sparse_round *round)
{
    return relax(solver, round, false);
}

static void exchange(double **a, double **b)
{
    double *first = *a;
    *a = *b;
    *b = first;
}

// Lanczos's vectors q make the matrix tridiagonal, with alpha on the diagonal and beta beside it.
// Plane rotations make that upper triangular, R, and x moves along the columns w of Q R^-1.
sparse_outcome minimal_residuals(symmetric_solver *solver, const sparse_round *round)
{
    const size_t length = scaled_length(&solver->matrix);
    const conjugate_vectors v = solver->vectors;
    double *q = v.r, *last_q = v.p, *w = v.t, *last_w = v.u, *product = solver->spare[0];
    double *cleared[] = {v.x, last_q, w, last_w};
    for (int i = 0; i < 4; i++) vector_clear(cleared[i], length);
    scale_force(&solver->matrix, round->residual, q);
    double beta = vector_norm(q, length), residual = beta;
    double cosine = 1, sine = 0, last_cosine = 1, last_sine = 0;
    const double goal = round->reduction * residual;
    const long most = most_krylov_iterations(length);
    for (long iteration = 1; iteration <= most; iteration++) {
        vector_mix(q, 0, q, 1 / beta, length);
        sweep_multiply(&solver->matrix, q, product, round->threads);
        vector_mix(last_q, 1, product, -beta, length);
        const double alpha = vector_dot(q, last_q, length);
        vector_mix(last_q, -alpha, q, 1, length);

        const double far = last_sine * beta, near = cosine * last_cosine * beta + sine * alpha;
        const double own = cosine * alpha - sine * last_cosine * beta;
        beta = vector_norm(last_q, length);
        const double pivot = sqrt(own * own + beta * beta);
        if (!(pivot > LEAST_CURVATURE && isfinite(pivot)))
            return end_round(solver, round, iteration, SPARSE_INDEFINITE);
        last_cosine = cosine, last_sine = sine;
        cosine = own / pivot, sine = beta / pivot;

        vector_mix(last_w, -near / pivot, w, -far / pivot, length);
        vector_mix(last_w, 1 / pivot, q, 1, length);
        vector_mix(v.x, cosine * residual, last_w, 1, length);
        residual *= -sine;
        if (fabs(residual) <= goal) return end_round(solver, round, iteration, SPARSE_SOLVED);
        exchange(&q, &last_q);
        exchange(&w, &last_w);
    }
    return end_round(solver, round, most, SPARSE_UNCONVERGED);
}
