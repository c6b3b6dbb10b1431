// Every method runs inside one loop of iterative refinement, which alone decides when a solve is
// done, by the true residual b - A x.
#include "src/math/sparse_solver.h"

#include "src/base/field.h"
#include "src/math/sparse/direct.h"
#include "src/math/sparse/symmetric.h"
#include "src/math/sparse/unsymmetric.h"

// Calls behind HAS_CHOLMOD are compiled in every build, and linked only in those that have it.
#include "src/math/cholmod_choice.h"

struct sparse_plan {
    sparse_pattern pattern;
    sparse_method method;
    const double *is_free;     // a vector of ones, with zeros for what is held
    sparse_layout layout;      // of a symmetric matrix
    factor_pattern factors;    // of an unsymmetric one
    const direct_plan *direct; // or NULL
};

struct sparse_solver {
    const sparse_plan *plan;
    symmetric_solver symmetric;
    unsymmetric_solver unsymmetric;
    direct_solver *direct;
    double *values; // the matrix, if it is one that gets factored
    bool is_loaded; // `values` holds one
    bool is_scaled; // `symmetric` holds it
    double *sizes;  // a vector of the diagonal's magnitudes
    double *right_side, *residual, *correction;
    sparse_work work;
};

bool sparse_has_cholmod(void)
{
    return HAS_CHOLMOD;
}

static bool fill_plan(sparse_plan *plan, const uint8_t *held, arena *memory, arena *scratch)
{
    const sparse_pattern *pattern = &plan->pattern;
    sparse_graph graph;
    double *is_free = ARENA_ARRAY(memory, double, sparse_vector_length(pattern));
    if (!is_free || !sparse_graph_fill(&graph, pattern, held, scratch)) return false;
    const size_t stride = pattern->width == 1 ? 1 : WIDE_LANES;
    for (size_t i = 0; i < sparse_vector_length(pattern); i++)
        is_free[i] = free_components(pattern, held, (int)(i / stride)) >> i % stride & 1;
    plan->is_free = is_free;
    if (!pattern->is_symmetric) return factor_pattern_fill(&plan->factors, &graph, memory, scratch);
    if (HAS_CHOLMOD && plan->method == SPARSE_CHOLMOD && graph.free_count) {
        plan->direct = direct_plan_new(&graph, memory, scratch);
        if (!plan->direct) return false;
    }
    return sparse_layout_fill(&plan->layout, &graph, memory, scratch);
}

const sparse_plan *sparse_plan_new(const sparse_pattern *pattern, const uint8_t *held,
                                   sparse_method method, arena *memory)
{
    sparse_plan *plan = ARENA_ARRAY(memory, sparse_plan, 1);
    if (!plan) return NULL;
    *plan = (sparse_plan){*pattern, .method = method};
    arena scratch = {0};
    const bool is_filled = fill_plan(plan, held, memory, &scratch);
    arena_free(&scratch);
    return is_filled ? plan : NULL;
}

double sparse_factor_cost(const sparse_pattern *pattern, const uint8_t *held)
{
    arena scratch = {0};
    sparse_graph graph;
    double cost = INFINITY, unknowns = 0;
    for (int node = 0; node < pattern->node_count; node++)
        unknowns += __builtin_popcount(free_components(pattern, held, node));
    if (HAS_CHOLMOD && pattern->is_symmetric && unknowns > 0 &&
        sparse_graph_fill(&graph, pattern, held, &scratch)) {
        const double width = pattern->width, entries = graph.starts[pattern->node_count];
        const double iteration = 2 * entries * width * width + 16 * width * graph.free_count;
        cost =
            direct_operations(&graph, &scratch) * pow(unknowns / graph.free_count, 3) / iteration;
    }
    arena_free(&scratch);
    return cost;
}

sparse_solver *sparse_solver_new(const sparse_plan *plan, arena *memory)
{
    const size_t length = sparse_vector_length(&plan->pattern);
    sparse_solver *solver = ARENA_ARRAY(memory, sparse_solver, 1);
    if (!solver) return NULL;
    *solver = (sparse_solver){
        plan,
        .sizes = ARENA_ZEROED(memory, double, length),
        .right_side = ARENA_ZEROED(memory, double, length),
        .residual = ARENA_ZEROED(memory, double, length),
        .correction = ARENA_ZEROED(memory, double, length),
    };
    if (plan->pattern.is_symmetric)
        solver->symmetric = symmetric_solver_new(&plan->layout, plan->method, memory);
    else
        solver->unsymmetric = unsymmetric_solver_new(&plan->factors, memory);
    if (plan->direct || !plan->pattern.is_symmetric)
        solver->values = ARENA_ARRAY(memory, double, sparse_length(&plan->pattern));
    if (HAS_CHOLMOD && plan->direct) solver->direct = direct_solver_new(plan->direct, memory);
    return memory->failed ? NULL : solver;
}

static void measure_diagonal(const sparse_pattern *pattern, const double *values, int node,
                             double *sizes)
{
    const size_t entry = (size_t)sparse_diagonal_entry(pattern, node);
    if (pattern->width == 1)
        sizes[node] = fabs(values[entry]);
    else
        for (size_t i = 0; i < 3; i++)
            sizes[WIDE_LANES * (size_t)node + i] = fabs(values[9 * entry + 4 * i]);
}

void sparse_solver_load(sparse_solver *solver, const double *values, int threads)
{
    const sparse_pattern *pattern = &solver->plan->pattern;
    if (solver->values) {
        const void *last = solver->values;
        if (solver->is_loaded && !memcmp(last, values, sparse_length(pattern) * sizeof *values))
            return;
        numbers_copy(solver->values, values, sparse_length(pattern));
        solver->is_loaded = true;
        if (HAS_CHOLMOD && solver->direct) direct_solver_load(solver->direct, solver->values);
    }
    for (int node = 0; node < pattern->node_count; node++)
        measure_diagonal(pattern, values, node, solver->sizes);
    solver->is_scaled = !solver->values;
    if (solver->is_scaled) scaled_matrix_load(&solver->symmetric.matrix, values, NULL, threads);
    if (!pattern->is_symmetric) unsymmetric_solver_load(&solver->unsymmetric, values);
}

void sparse_solver_amend(sparse_solver *solver, const double *values, const bool *is_changed,
                         int threads)
{
    const sparse_pattern *pattern = &solver->plan->pattern;
    const size_t area = (size_t)pattern->width * (size_t)pattern->width;
    bool differs = false;
    for (int node = 0; node < pattern->node_count; node++) {
        if (!is_changed[node]) continue;
        measure_diagonal(pattern, values, node, solver->sizes);
        if (!solver->values) continue;
        const size_t first = area * (size_t)sparse_diagonal_entry(pattern, node);
        void *kept = solver->values + first;
        differs |= memcmp(kept, values + first, area * sizeof *values) != 0;
        numbers_copy(kept, values + first, area);
    }
    if (HAS_CHOLMOD && solver->direct && differs)
        direct_solver_load(solver->direct, solver->values);
    if (solver->is_scaled)
        scaled_matrix_load(&solver->symmetric.matrix, values, is_changed, threads);
}

// A symmetric matrix that is found indefinite goes on to the later ones.
typedef enum { TRIAL_ITERATIONS, PLANNED, INDEFINITE_FACTORS, MINIMAL_RESIDUALS } approach;

static sparse_outcome run_round(sparse_solver *solver, approach way, const sparse_round *round)
{
    const sparse_plan *plan = solver->plan;
    if (!plan->pattern.is_symmetric) return biconjugate_gradients(&solver->unsymmetric, round);
    if (way == TRIAL_ITERATIONS || way == MINIMAL_RESIDUALS) {
        if (!solver->is_scaled)
            scaled_matrix_load(&solver->symmetric.matrix, solver->values, NULL, round->threads);
        solver->is_scaled = true;
        return (way == TRIAL_ITERATIONS ? conjugate_gradients
                                        : minimal_residuals)(&solver->symmetric, round);
    }
    if (HAS_CHOLMOD && solver->direct)
        return (way == PLANNED ? direct_definite : direct_indefinite)(solver->direct, round);
    if (plan->method == SPARSE_JACOBI) return jacobi_iterations(&solver->symmetric, round);
    if (plan->method == SPARSE_GAUSS_SEIDEL)
        return gauss_seidel_iterations(&solver->symmetric, round);
    return conjugate_gradients(&solver->symmetric, round);
}

typedef struct {
    double norm;
    double round_off; // what the last bits of x leave in it
} residual_size;

static residual_size update_residual(sparse_solver *solver, const sparse_request *request,
                                     const double *x)
{
    const sparse_plan *plan = solver->plan;
    const size_t length = sparse_vector_length(&plan->pattern);
    double *r = solver->residual, *forces = solver->correction;
    if (solver->values)
        sparse_multiply(&plan->pattern, solver->values, request->is_transposed, x, r);
    else
        symmetric_multiply(&solver->symmetric, x, r, request->threads);
    for (size_t i = 0; i < length; i++) {
        r[i] = plan->is_free[i] != 0 ? solver->right_side[i] - r[i] : 0;
        forces[i] = plan->is_free[i] != 0 ? solver->sizes[i] * x[i] : 0;
    }
    return (residual_size){vector_norm(r, length), DBL_EPSILON * vector_norm(forces, length)};
}

enum { MOST_ROUNDS = 20 };

static sparse_outcome refine(sparse_solver *solver, const sparse_request *request, approach way,
                             double *x)
{
    const size_t length = sparse_vector_length(&solver->plan->pattern);
    const double start = vector_norm(solver->right_side, length);
    const double goal = larger(request->tolerance, 4 * DBL_EPSILON) * start;
    sparse_round round = {solver->residual,
                          solver->correction,
                          .is_transposed = request->is_transposed,
                          .threads = request->threads,
                          .work = &solver->work,
                          .most_iterations = way == TRIAL_ITERATIONS ? request->patience : 0};
    vector_clear(x, length);
    numbers_copy(solver->residual, solver->right_side, length);
    double last = start, aim = goal;
    for (int count = 0; count < MOST_ROUNDS; count++) {
        round.reduction = smaller(0.5 * aim / last, 0.5);
        vector_clear(solver->correction, length);
        const sparse_outcome outcome = run_round(solver, way, &round);
        if (outcome == SPARSE_INDEFINITE || outcome == SPARSE_NO_MEMORY) return outcome;
        vector_mix(x, 1, solver->correction, 1, length);
        const residual_size now = update_residual(solver, request, x);
        // A solution so large that its last bits rival b is that of a singular matrix.
        if (!isfinite(now.norm) || !(now.round_off < 0.01 * start)) return SPARSE_INDEFINITE;
        if (now.norm <= larger(goal, 4 * now.round_off)) return SPARSE_SOLVED;
        const bool is_near_round_off = now.norm <= 1000 * (now.round_off + DBL_EPSILON * start);
        if (is_near_round_off && (outcome || now.norm > last / 2)) return SPARSE_SOLVED;
        // MINRES never raises the residual, unless round-off has taken over in the same way.
        if (outcome)
            return way == MINIMAL_RESIDUALS && now.norm > start ? SPARSE_INDEFINITE : outcome;
        round.may_resume = !is_near_round_off && (count == 0 || now.norm < last);
        last = now.norm;
        aim = larger(goal, now.round_off);
    }
    return SPARSE_UNCONVERGED;
}

sparse_outcome sparse_solve(sparse_solver *solver, const sparse_request *request,
                            const double *right_side, double *solution)
{
    const size_t length = sparse_vector_length(&solver->plan->pattern);
    double *b = solver->right_side, largest = 0;
    bool is_finite = true;
    for (size_t i = 0; i < length; i++) b[i] = solver->plan->is_free[i] != 0 ? right_side[i] : 0;
    for (size_t i = 0; i < length; i++) {
        largest = larger(fabs(b[i]), largest);
        is_finite &= fabs(b[i]) <= DBL_MAX;
    }
    solver->work.solves++;
    if (!is_finite || largest == 0) {
        vector_clear(solution, length);
        return is_finite ? SPARSE_SOLVED : SPARSE_UNCONVERGED;
    }
    // A power of two changes no digit, and keeps squares from overflow and underflow.
    const double unit = ldexp(1, ilogb(larger(largest, DBL_MIN)));
    vector_mix(b, 0, b, 1 / unit, length);
    sparse_outcome outcome = solver->direct && request->patience
                                 ? refine(solver, request, TRIAL_ITERATIONS, solution)
                                 : SPARSE_UNCONVERGED;
    if (outcome == SPARSE_UNCONVERGED) outcome = refine(solver, request, PLANNED, solution);
    if (outcome == SPARSE_INDEFINITE && request->may_be_indefinite &&
        solver->plan->pattern.is_symmetric) {
        if (solver->direct) outcome = refine(solver, request, INDEFINITE_FACTORS, solution);
        if (outcome == SPARSE_INDEFINITE || outcome == SPARSE_UNCONVERGED)
            outcome = refine(solver, request, MINIMAL_RESIDUALS, solution);
    }
    if (outcome == SPARSE_INDEFINITE) vector_clear(solution, length);
    vector_mix(solution, 0, solution, unit, length);
    return outcome;
}

sparse_work sparse_solver_work(const sparse_solver *solver)
{
    return solver->work;
}
