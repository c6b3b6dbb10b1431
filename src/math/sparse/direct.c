#include "src/math/sparse/direct.h"

#include <omp.h>
#include <suitesparse/cholmod.h>

#include "src/base/threads.h"
#include "src/math/sparse/unknowns.h"

// Its interface of long integers, since a factor can have more entries than an int counts.
typedef SuiteSparse_long index_type;

// The rows of an upper triangle are the columns of a lower one, which CHOLMOD takes as it is if the
// unknowns are in the order of elimination already.
struct direct_plan {
    unknown_matrix unknowns;
    cholmod_sparse lower; // without numbers
    cholmod_factor *factor;
    cholmod_common common;
    double operations;
};

typedef struct {
    cholmod_factor *factor;
    sparse_outcome outcome; // SPARSE_NO_MEMORY until the loaded matrix has been factored
    cholmod_dense *work[2];
} factoring;

struct direct_solver {
    const direct_plan *plan;
    const double *values;
    cholmod_sparse lower;
    cholmod_dense right_side, *solution;
    factoring definite, indefinite;
    cholmod_common common;
};

// For each entry of the matrix, the most operations of L D L^T: some thousand iterations' time.
enum { MOST_INDEFINITE_OPERATIONS = 2000 };

static void start_common(cholmod_common *common)
{
    cholmod_l_start(common);
    common->print = 0;
    common->quick_return_if_not_posdef = true;
    common->useGPU = 0;
}

static void release_plan(void *object)
{
    direct_plan *plan = object;
    cholmod_l_free_factor(&plan->factor, &plan->common);
    cholmod_l_finish(&plan->common);
}

static index_type *widen(const int *from, int count, arena *memory)
{
    index_type *to = ARENA_ARRAY(memory, index_type, count);
    for (int i = 0; to && i < count; i++) to[i] = from[i];
    return to;
}

static cholmod_sparse lower_triangle(int size, const int *starts, const int *rows, arena *memory)
{
    return (cholmod_sparse){
        .nrow = (size_t)size,
        .ncol = (size_t)size,
        .nzmax = (size_t)starts[size],
        .p = widen(starts, size + 1, memory),
        .i = widen(rows, starts[size], memory),
        .stype = -1,
        .itype = CHOLMOD_LONG,
        .xtype = CHOLMOD_PATTERN,
        .dtype = CHOLMOD_DOUBLE,
        .sorted = true,
        .packed = true,
    };
}

// All nodes, by nested dissection or by minimum degree, whichever fills less. METIS is not
// tried: it reseeds the process's random numbers, and its result depends on other threads' draws.
static int *elimination_order(const sparse_graph *graph, cholmod_common *common, arena *scratch)
{
    const int count = graph->pattern->node_count;
    int *neighbours = ARENA_ARRAY(scratch, int, graph->starts[count]);
    int *order = ARENA_ARRAY(scratch, int, count);
    const int *dissected = scratch->failed ? NULL : dissected_order(graph, scratch);
    index_type *given = dissected ? widen(dissected, count, scratch) : NULL;
    if (!given) return NULL;
    for (int k = 0; k < graph->starts[count]; k++) neighbours[k] = graph->neighbours[k].node;
    cholmod_sparse nodes = lower_triangle(count, graph->starts, neighbours, scratch);
    if (scratch->failed) return NULL;
    common->nmethods = 2;
    common->method[0].ordering = CHOLMOD_GIVEN;
    common->method[1].ordering = CHOLMOD_AMD;
    common->supernodal = CHOLMOD_SIMPLICIAL;
    cholmod_factor *factor = cholmod_l_analyze_p(&nodes, given, NULL, 0, common);
    if (!factor) return NULL;
    for (int k = 0; k < count; k++) order[k] = (int)((const index_type *)factor->Perm)[k];
    cholmod_l_free_factor(&factor, common);
    return order;
}

const direct_plan *direct_plan_new(const sparse_graph *graph, arena *memory, arena *scratch)
{
    direct_plan *plan = ARENA_ZEROED(memory, direct_plan, 1);
    if (!plan) return NULL;
    cholmod_common *common = &plan->common;
    start_common(common);
    if (!arena_on_free(memory, release_plan, plan)) return NULL;
    const int *order = elimination_order(graph, common, scratch);
    unknown_matrix *unknowns = &plan->unknowns;
    if (!order || !unknown_matrix_fill(unknowns, graph, order, memory, scratch)) return NULL;
    plan->lower = lower_triangle(unknowns->count, unknowns->starts, unknowns->columns, memory);
    if (memory->failed) return NULL;
    common->nmethods = 1;
    common->method[0].ordering = CHOLMOD_NATURAL;
    common->postorder = false;
    common->supernodal = CHOLMOD_AUTO;
    plan->factor = cholmod_l_analyze(&plan->lower, common);
    plan->operations = common->fl;
    cholmod_l_free_work(common);
    return plan->factor ? plan : NULL;
}

double direct_operations(const sparse_graph *graph, arena *scratch)
{
    cholmod_common common;
    start_common(&common);
    const double operations = elimination_order(graph, &common, scratch) ? common.fl : INFINITY;
    cholmod_l_finish(&common);
    return operations;
}

static void release_solver(void *object)
{
    direct_solver *solver = object;
    factoring *both[] = {&solver->definite, &solver->indefinite};
    for (int k = 0; k < 2; k++) {
        cholmod_l_free_factor(&both[k]->factor, &solver->common);
        for (int i = 0; i < 2; i++) cholmod_l_free_dense(&both[k]->work[i], &solver->common);
    }
    cholmod_l_free_dense(&solver->solution, &solver->common);
    cholmod_l_finish(&solver->common);
}

direct_solver *direct_solver_new(const direct_plan *plan, arena *memory)
{
    const size_t count = (size_t)plan->unknowns.count;
    direct_solver *solver = ARENA_ZEROED(memory, direct_solver, 1);
    if (!solver) return NULL;
    start_common(&solver->common);
    solver->plan = plan;
    solver->lower = plan->lower;
    solver->lower.xtype = CHOLMOD_REAL;
    solver->lower.x = ARENA_ARRAY(memory, double, plan->lower.nzmax);
    solver->right_side = (cholmod_dense){
        .nrow = count,
        .ncol = 1,
        .nzmax = count,
        .d = count,
        .x = ARENA_ARRAY(memory, double, count),
        .xtype = CHOLMOD_REAL,
        .dtype = CHOLMOD_DOUBLE,
    };
    return !memory->failed && arena_on_free(memory, release_solver, solver) ? solver : NULL;
}

void direct_solver_load(direct_solver *solver, const double *values)
{
    solver->values = values;
    solver->definite.outcome = solver->indefinite.outcome = SPARSE_NO_MEMORY;
}

static sparse_outcome factor(direct_solver *solver, factoring *own)
{
    cholmod_common *common = &solver->common;
    const bool is_definite = own == &solver->definite;
    common->final_ll = is_definite;
    if (!own->factor) {
        own->factor = cholmod_l_copy_factor(solver->plan->factor, common);
        if (own->factor && !is_definite)
            cholmod_l_change_factor(CHOLMOD_PATTERN, false, false, true, true, own->factor, common);
        if (!own->factor) return SPARSE_NO_MEMORY;
    }
    const int *sources = solver->plan->unknowns.sources;
    double *numbers = solver->lower.x;
    for (size_t k = 0; k < solver->lower.nzmax; k++) numbers[k] = solver->values[sources[k]];
    cholmod_l_factorize(&solver->lower, own->factor, common);
    if (common->status < CHOLMOD_OK) return SPARSE_NO_MEMORY;
    return own->factor->minor < own->factor->n ? SPARSE_INDEFINITE : SPARSE_SOLVED;
}

static sparse_outcome substitute(direct_solver *solver, factoring *own, const sparse_round *round)
{
    const unknown_matrix *unknowns = &solver->plan->unknowns;
    double *right_side = solver->right_side.x;
    for (int i = 0; i < unknowns->count; i++) right_side[i] = round->residual[unknowns->places[i]];
    if (!cholmod_l_solve2(CHOLMOD_LDLt, own->factor, &solver->right_side, NULL, &solver->solution,
                          NULL, &own->work[0], &own->work[1], &solver->common))
        return SPARSE_NO_MEMORY;
    const double *solution = solver->solution->x;
    for (int i = 0; i < unknowns->count; i++) round->correction[unknowns->places[i]] = solution[i];
    return SPARSE_SOLVED;
}

// CHOLMOD's loops name their own count of threads, so no parallel region may be active at all.
static sparse_outcome solve_alone(direct_solver *solver, factoring *own, const sparse_round *round)
{
    const int threads = threads_begin_blas(), levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    if (own->outcome == SPARSE_NO_MEMORY) {
        own->outcome = factor(solver, own);
        round->work->factorisations++;
    }
    const sparse_outcome outcome = own->outcome ? own->outcome : substitute(solver, own, round);
    omp_set_max_active_levels(levels);
    threads_end_blas(threads);
    return outcome;
}

sparse_outcome direct_definite(direct_solver *solver, const sparse_round *round)
{
    return solve_alone(solver, &solver->definite, round);
}

sparse_outcome direct_indefinite(direct_solver *solver, const sparse_round *round)
{
    if (solver->plan->operations > MOST_INDEFINITE_OPERATIONS * (double)solver->lower.nzmax)
        return SPARSE_INDEFINITE;
    return solve_alone(solver, &solver->indefinite, round);
}
