#include "src/coupling/joint/solve.h"

#include "src/math/sparse/symmetric.h"

static const double LEAST_BLEND = 1.0 / 64, BLEND_FACTOR = 4;

// With no more nodes than this, a factorisation costs as little as a few iterations.
enum { ALWAYS_FACTORED = 48 };

// These take about as long as a plan does.
enum { UNPLANNED_ITERATIONS = 100 };

// For each number of the matrix, in a factorisation's multiplications.
static const double ITERATION_COST = 4;

struct joint_iterations {
    sparse_layout layout;
    symmetric_solver solver;
};

static void assemble(joint_matrix *matrix, const joint_hessian *hessian, const vec3 *steps,
                     bool is_clamped)
{
    joint_assemble(matrix, steps, is_clamped);
    hessian->add_terms(hessian->context, is_clamped, matrix);
}

static bool assemble_blend(joint_matrix *matrix, const joint_hessian *hessian, const vec3 *steps)
{
    arena *scratch = matrix->problem->scratch;
    const size_t length = sparse_length(&matrix->pattern);
    const double blend = hessian->blend;
    assemble(matrix, hessian, steps, blend == 1);
    if (blend == 0 || blend == 1) return !scratch->failed;
    if (!matrix->room && !(matrix->room = ARENA_ARRAY(scratch, double, length))) return false;
    double *exact = matrix->room, *values = matrix->values;
    numbers_copy(exact, values, length);
    assemble(matrix, hessian, steps, true);
    for (size_t k = 0; k < length; k++) values[k] = exact[k] + blend * (values[k] - exact[k]);
    return !scratch->failed;
}

static bool joint_plan(joint_matrix *matrix)
{
    const joint_problem *problem = matrix->problem;
    return matrix->plan.nodes || front_plan_make(&matrix->pattern, matrix->held,
                                                 matrix->pattern.node_count - problem->vertex_count,
                                                 matrix->memory, problem->scratch, &matrix->plan);
}

static struct joint_iterations *iterations_new(const joint_matrix *matrix)
{
    arena *scratch = matrix->problem->scratch;
    struct joint_iterations *made = ARENA_ARRAY(scratch, struct joint_iterations, 1);
    sparse_graph graph;
    if (!made || !sparse_graph_fill(&graph, &matrix->pattern, matrix->held, scratch) ||
        !sparse_layout_fill(&made->layout, &graph, scratch, scratch))
        return NULL;
    made->solver = symmetric_solver_new(&made->layout, SPARSE_PCG, scratch);
    return scratch->failed ? NULL : made;
}

// SPARSE_UNCONVERGED means that it is time to factor. What that costs is known from the plan, which
// easy matrices do without.
static sparse_outcome solve_iteratively(joint_matrix *matrix, double tolerance, const vec3 *forces,
                                        vec3 *x)
{
    if (!matrix->iterations && !(matrix->iterations = iterations_new(matrix)))
        return SPARSE_NO_MEMORY;
    symmetric_solver *solver = &matrix->iterations->solver;
    const joint_problem *problem = matrix->problem;
    sparse_work work = {0};
    sparse_round round = {(const double *)forces,
                          (double *)x,
                          tolerance,
                          .threads = problem->body_count ? problem->bodies->elements.threads : 1,
                          .work = &work,
                          .most_iterations = UNPLANNED_ITERATIONS};
    scaled_matrix_load(&solver->matrix, matrix->values, NULL, round.threads);
    sparse_outcome outcome =
        matrix->plan.nodes ? SPARSE_UNCONVERGED : conjugate_gradients(solver, &round);
    if (outcome == SPARSE_UNCONVERGED) {
        if (!joint_plan(matrix)) return SPARSE_NO_MEMORY;
        round.most_iterations = (long)(matrix->plan.operations / ITERATION_COST /
                                       (double)sparse_length(&matrix->pattern));
        if (round.most_iterations > work.iterations) outcome = conjugate_gradients(solver, &round);
    }
    matrix->work->products += work.iterations;
    return outcome;
}

static sparse_outcome solve_directly(joint_matrix *matrix, vec3 *x)
{
    arena *scratch = matrix->problem->scratch;
    if (!joint_plan(matrix) ||
        (!matrix->factor && !(matrix->factor = ARENA_ARRAY(scratch, double, matrix->plan.length))))
        return SPARSE_NO_MEMORY;
    matrix->work->factorings++;
    if (!fronts_factor(&matrix->plan, matrix->values, false, scratch, matrix->factor))
        return scratch->failed ? SPARSE_NO_MEMORY : SPARSE_INDEFINITE;
    matrix->work->solves++;
    return fronts_solve(&matrix->plan, matrix->factor, scratch, x) ? SPARSE_SOLVED
                                                                   : SPARSE_NO_MEMORY;
}

static sparse_outcome solve_assembled(joint_matrix *matrix, joint_hessian *hessian,
                                      const vec3 *right_side, double tolerance, vec3 *x)
{
    const int count = matrix->pattern.node_count;
    vec3 *forces = matrix->found, *found = forces + count;
    bool is_carried = false, is_loaded = false;
    memset(forces, 0, 2 * sizeof *forces * (size_t)count);
    for (int i = 0; i < count; i++) is_carried |= wide_any(x[i] != 0);
    if (is_carried)
        sparse_multiply(&matrix->pattern, matrix->values, false, (double *)x, (double *)forces);
    for (int i = 0; i < count; i++) {
        forces[i] = joint_free_part(matrix->held, i, right_side[i] - forces[i]);
        is_loaded |= wide_any(forces[i] != 0);
    }
    sparse_outcome outcome = is_loaded ? SPARSE_UNCONVERGED : SPARSE_SOLVED;
    if (is_loaded && tolerance > 0 && count > ALWAYS_FACTORED && !hessian->is_factored) {
        outcome = solve_iteratively(matrix, tolerance, forces, found);
        hessian->is_factored = outcome == SPARSE_UNCONVERGED;
    }
    if (outcome == SPARSE_UNCONVERGED) outcome = solve_directly(matrix, found = forces);
    for (int i = 0; outcome == SPARSE_SOLVED && i < count; i++) x[i] += found[i];
    return outcome;
}

sparse_outcome joint_solve(joint_matrix *matrix, joint_hessian *hessian, const vec3 *steps,
                           const vec3 *right_side, double tolerance, vec3 *x)
{
    for (int i = 0; i < matrix->pattern.node_count; i++)
        x[i] = wide_select(((wide_mask){1, 2, 4, 0} & matrix->held[i]) != 0, x[i], VEC3_ZERO);
    matrix->work->iterations++;
    hessian->blend = hessian->blend > LEAST_BLEND ? hessian->blend / BLEND_FACTOR : 0;
    for (;;) {
        if (!assemble_blend(matrix, hessian, steps)) return SPARSE_NO_MEMORY;
        const sparse_outcome outcome = solve_assembled(matrix, hessian, right_side, tolerance, x);
        if (outcome != SPARSE_INDEFINITE || (hessian->blend == 1 && hessian->is_factored))
            return outcome;

        // The clamped matrix only seems indefinite, to iterations that round-off has misled.
        hessian->is_factored |= hessian->blend == 1;
        hessian->blend =
            hessian->blend == 1 ? 0 : clamp(BLEND_FACTOR * hessian->blend, LEAST_BLEND, 1);
    }
}

bool joint_factor_keep(joint_matrix *matrix, const joint_hessian *hessian, const vec3 *steps,
                       joint_factor *kept)
{
    arena *memory = matrix->memory, *scratch = matrix->problem->scratch;
    assemble(matrix, hessian, steps, false);
    if (scratch->failed || !joint_plan(matrix)) return false;
    double *factor = ARENA_ARRAY(memory, double, matrix->plan.length);
    *kept = (joint_factor){matrix->pattern, matrix->plan, .work = matrix->work};
    if (matrix->has_held)
        kept->values =
            arena_copy(memory, matrix->values, sizeof(double) * sparse_length(&matrix->pattern));
    if (memory->failed) return false;
    matrix->work->factorings++;
    if (fronts_factor(&matrix->plan, matrix->values, true, scratch, factor)) kept->factor = factor;
    return !scratch->failed;
}
