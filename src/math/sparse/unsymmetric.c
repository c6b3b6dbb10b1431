#include "src/math/sparse/unsymmetric.h"

#include "src/base/field.h"

// Incomplete factors can be unstable where the diagonal is weak. Those of the matrix with this
// much of each row's size added to its diagonal are tried in turn (Manteuffel 1980).
static const double shifts[] = {0, 0.03, 0.2, 1};
enum { SHIFT_COUNT = sizeof shifts / sizeof *shifts };

unsymmetric_solver unsymmetric_solver_new(const factor_pattern *pattern, arena *memory)
{
    const unknown_matrix *matrix = &pattern->matrix;
    const int count = matrix->count;
    unsymmetric_solver solver = {
        matrix,
        pattern,
        ARENA_ARRAY(memory, double, matrix->starts[count]),
        ARENA_ARRAY(memory, double, pattern->starts[count]),
        ARENA_ARRAY(memory, int, count),
        ARENA_ARRAY(memory, int, count),
        .shift = -1,
    };
    for (int i = 0; i < UNSYMMETRIC_VECTORS; i++)
        solver.vectors[i] = ARENA_ARRAY(memory, double, count);
    for (int row = 0; !memory->failed && row < count; row++) {
        int entry = pattern->starts[row];
        while (pattern->columns[entry] < row) entry++;
        solver.diagonals[row] = entry;
        solver.entries[row] = -1;
    }
    return solver;
}

void unsymmetric_solver_load(unsymmetric_solver *solver, const double *values)
{
    const unknown_matrix *matrix = solver->matrix;
    for (int k = 0; k < matrix->starts[matrix->count]; k++)
        solver->values[k] = values[matrix->sources[k]];
    solver->shift = -1;
}

static void factor_row(const unsymmetric_solver *solver, int row, double shift)
{
    const unknown_matrix *a = solver->matrix;
    const int *starts = solver->pattern->starts, *columns = solver->pattern->columns;
    const int diagonal = solver->diagonals[row];
    double *factors = solver->factors, size = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
        factors[k] = 0;
        solver->entries[columns[k]] = k;
    }
    for (int k = a->starts[row]; k < a->starts[row + 1]; k++) {
        factors[solver->entries[a->columns[k]]] = solver->values[k];
        size += fabs(solver->values[k]);
    }
    factors[diagonal] += copysign(shift * size, factors[diagonal]);
    for (int k = starts[row]; k < diagonal; k++) {
        const int pivot = solver->diagonals[columns[k]];
        const double multiple = factors[k] *= factors[pivot];
        for (int m = pivot + 1, end = starts[columns[k] + 1]; m < end; m++)
            if (solver->entries[columns[m]] >= 0)
                factors[solver->entries[columns[m]]] -= multiple * factors[m];
    }
    factors[diagonal] = 1 / (fabs(factors[diagonal]) > 1e-12 * size ? factors[diagonal] : size);
    for (int k = starts[row]; k < starts[row + 1]; k++) solver->entries[columns[k]] = -1;
}

static inline double gather(const double *values, const int *columns, int first, int end,
                            const double *x)
{
    double sum = 0;
    for (int k = first; k < end; k++) sum += values[k] * x[columns[k]];
    return sum;
}

static inline void scatter(const double *values, const int *columns, int first, int end, double own,
                           double *y)
{
    for (int k = first; k < end; k++) y[columns[k]] += values[k] * own;
}

// y = (L U)^-1 x, and z = A y.
static void apply(const unsymmetric_solver *solver, const double *x, double *y, double *z)
{
    const unknown_matrix *a = solver->matrix;
    const int *starts = solver->pattern->starts, *columns = solver->pattern->columns;
    const int *middle = solver->diagonals, count = a->count;
    const double *f = solver->factors;
    for (int i = 0; i < count; i++) y[i] = x[i] - gather(f, columns, starts[i], middle[i], y);
    for (int i = count - 1; i >= 0; i--)
        y[i] = f[middle[i]] * (y[i] - gather(f, columns, middle[i] + 1, starts[i + 1], y));
    for (int i = 0; i < count; i++)
        z[i] = gather(solver->values, a->columns, a->starts[i], a->starts[i + 1], y);
}

// y = (L U)^-T x, and z = A^T y.
static void apply_transposed(const unsymmetric_solver *solver, const double *x, double *y,
                             double *z)
{
    const unknown_matrix *a = solver->matrix;
    const int *starts = solver->pattern->starts, *columns = solver->pattern->columns;
    const int *middle = solver->diagonals, count = a->count;
    const double *f = solver->factors;
    numbers_copy(y, x, (size_t)count);
    vector_clear(z, (size_t)count);
    for (int i = 0; i < count; i++) {
        y[i] *= f[middle[i]];
        scatter(f, columns, middle[i] + 1, starts[i + 1], -y[i], y);
    }
    for (int i = count - 1; i >= 0; i--) {
        scatter(f, columns, starts[i], middle[i], -y[i], y);
        scatter(solver->values, a->columns, a->starts[i], a->starts[i + 1], y[i], z);
    }
}

enum { SOLUTION, RESIDUAL, SHADOW, DIRECTION, STEP, PRODUCT, SECOND_PRODUCT, BEST, RIGHT_SIDE };

// The shadow residual is noise: the usual copy of the first residual soon becomes orthogonal to
// the later ones, where advection carries them away from a source.
static void start_recurrence(const unsymmetric_solver *solver, uint64_t seed)
{
    for (int i = 0; i < solver->matrix->count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        solver->vectors[SHADOW][i] = (double)(seed >> 11) * 0x1p-53 - 0.5;
    }
    numbers_copy(solver->vectors[DIRECTION], solver->vectors[RESIDUAL],
                 (size_t)solver->matrix->count);
}

// Returns the norm of the new residual. `rho` is its product with the shadow, and is not finite
// after a breakdown.
static double iterate(const unsymmetric_solver *solver, bool is_transposed, double goal,
                      double *rho)
{
    double *const *v = solver->vectors;
    const size_t count = (size_t)solver->matrix->count;
    (is_transposed ? apply_transposed : apply)(solver, v[DIRECTION], v[STEP], v[PRODUCT]);
    const double alpha = *rho / vector_dot(v[SHADOW], v[PRODUCT], count);
    vector_mix(v[SOLUTION], alpha, v[STEP], 1, count);
    vector_mix(v[RESIDUAL], -alpha, v[PRODUCT], 1, count);
    const double before = vector_norm(v[RESIDUAL], count);
    if (before <= goal) return before;

    (is_transposed ? apply_transposed : apply)(solver, v[RESIDUAL], v[STEP], v[SECOND_PRODUCT]);
    const double size = vector_norm(v[SECOND_PRODUCT], count);
    // A small omega spoils the next alpha and beta (Sleijpen and van der Vorst 1995).
    const double cosine = vector_dot(v[SECOND_PRODUCT], v[RESIDUAL], count) / size / before;
    const double omega = copysign(larger(fabs(cosine), 0.7), cosine) * before / size;
    vector_mix(v[SOLUTION], omega, v[STEP], 1, count);
    vector_mix(v[RESIDUAL], -omega, v[SECOND_PRODUCT], 1, count);

    const double next = vector_dot(v[SHADOW], v[RESIDUAL], count);
    const double beta = next / *rho * alpha / omega;
    vector_mix(v[DIRECTION], -omega, v[PRODUCT], 1, count);
    vector_mix(v[DIRECTION], 1, v[RESIDUAL], beta, count);
    *rho = next;
    return vector_norm(v[RESIDUAL], count);
}

// Starts from zero, and gives up once the residual has grown too far for its round-off to be
// harmless, or has long failed to fall. Keeps a solution whose residual is below `best`.
static void attempt(const unsymmetric_solver *solver, const sparse_round *round, double goal,
                    double *best)
{
    double *const *v = solver->vectors;
    const size_t count = (size_t)solver->matrix->count;
    vector_clear(v[SOLUTION], count);
    numbers_copy(v[RESIDUAL], v[RIGHT_SIDE], count);
    start_recurrence(solver, (uint64_t)solver->shift);
    const double start = vector_norm(v[RESIDUAL], count);
    double rho = vector_dot(v[SHADOW], v[RESIDUAL], count), least = start;
    const long patience = 200 + (long)(10 * sqrt((double)count));
    for (long i = 0, end = patience; i<end && * best> goal; i++) {
        const double norm = iterate(solver, round->is_transposed, goal, &rho);
        round->work->iterations++;
        if (!(norm < 1e10 * start)) return;
        if (norm < least / 2) least = norm, end = i + patience;
        if (norm >= *best) continue;
        *best = norm;
        numbers_copy(v[BEST], v[SOLUTION], count);
    }
}

sparse_outcome biconjugate_gradients(unsymmetric_solver *solver, const sparse_round *round)
{
    const unknown_matrix *matrix = solver->matrix;
    double *const *v = solver->vectors;
    for (int i = 0; i < matrix->count; i++) v[RIGHT_SIDE][i] = round->residual[matrix->places[i]];
    vector_clear(v[BEST], (size_t)matrix->count);
    double best = vector_norm(v[RIGHT_SIDE], (size_t)matrix->count);
    const double goal = round->reduction * best;
    for (int shift = 0; shift < SHIFT_COUNT && best > goal; shift++) {
        if (solver->shift != shift) {
            for (int row = 0; row < matrix->count; row++) factor_row(solver, row, shifts[shift]);
            solver->shift = shift;
            round->work->factorisations++;
        }
        attempt(solver, round, goal, &best);
    }
    for (int i = 0; i < matrix->count; i++) round->correction[matrix->places[i]] = v[BEST][i];
    return best > goal ? SPARSE_UNCONVERGED : SPARSE_SOLVED;
}
