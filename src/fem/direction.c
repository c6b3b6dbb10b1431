#include "src/fem/direction.h"

#include "src/math/lanes.h"

static const double LEAST_BLEND = 1.0 / 64, BLEND_FACTOR = 4;

// Of the mean diagonal entry over the mean mass.
static const double LEAST_SHIFT = 1e-12;

// The elements' part of the matrix is kept while each iteration leaves at most this share of the
// residual, and no vertex has moved by more than this share of the mean edge.
static const double KEPT_FALL = 0.03, KEPT_WITHIN = 1e-3;

// The share of a direction's slope that the ties' corrections must leave, so that Phi still falls.
static const double LEAST_DESCENT = 0.1;

enum { MOST_TRIES = 20 };

double direction_measure_noise(direction_finder *finder, const double *matrix)
{
    const step_problem *problem = finder->problem;
    const fem_body *body = problem->system->body;
    double squares = 0, energy = 0, stiffness = 0, mass = 0;
    for (int i = 0; i < body->vertices->count; i++) {
        const double *block = matrix + 9 * (size_t)sparse_diagonal_entry(&body->pattern, i);
        const double entry = fabs(block[0]) + fabs(block[4]) + fabs(block[8]);
        const double noise = DBL_EPSILON * wide_sum(wide_absolute(problem->moved[i])) +
                             REAL_EPSILON * body->vertices->edge;
        squares += entry * entry * noise * noise;
        energy += entry * noise * noise;
        stiffness += entry;
        mass += problem->balance.masses[i];
    }
    finder->residual_noise = sqrt(squares);
    finder->energy_noise = energy;
    return stiffness / mass;
}

// A touch that is new to the solve expects the push of the substep's start. NULL if there is no
// memory.
static expected_forces *expectation_of(direction_finder *finder, const touch_walk *walk)
{
    expectation **link = &finder->expectations[walk->vertex];
    while (*link && (*link)->obstacle != walk->obstacle) link = &(*link)->next;
    if (*link) return &(*link)->forces;
    const expectation made = {
        {present_forces(&walk->touch).share, walk->touch.start.force}, NULL, walk->obstacle};
    *link = arena_copy(finder->problem->elements.scratch, &made, sizeof made);
    return *link ? &(*link)->forces : NULL;
}

static double *own_block(const step_problem *problem, int vertex)
{
    return problem->system->space->matrix +
           9 * (size_t)sparse_diagonal_entry(&problem->system->body->pattern, vertex);
}

// Keeps the exact matrix's block as it is without contact.
static void note_touch(direction_finder *finder, int vertex)
{
    if (finder->is_touched[vertex]) return;
    finder->is_touched[vertex] = true;
    numbers_copy(finder->bare_blocks + 9 * (size_t)vertex, own_block(finder->problem, vertex), 9);
}

static void add_contact(direction_finder *finder, const iterate *at, bool is_clamped,
                        double *matrix)
{
    const step_problem *problem = finder->problem;
    const vertex_balance *balance = &problem->balance;
    for (int k = 0; k < balance->ties.count; k++)
        note_touch(finder, balance->ties.items[k].point - balance->body->first);
    balance_tie_hessian(balance, at->steps, &problem->system->body->pattern, matrix);
    for (touch_walk walk = {problem, .steps = at->steps};
         at->touches && walk_to_next_touch(&walk);) {
        const expected_forces *expected = expectation_of(finder, &walk);
        if (!expected) return;
        mat3 block = penalty_hessian(&problem->law, walk.target, &walk.touch, *expected);
        if (!is_clamped)
            block = mat3_add(block, penalty_curvature_estimate(walk.target,
                                                               balance->positions[walk.vertex],
                                                               &walk.touch, balance->body->edge));
        note_touch(finder, walk.vertex);
        add_vertex_block(problem, walk.vertex, block, matrix);
    }
}

static bool may_keep_elements(const direction_finder *finder, const iterate *at)
{
    const fem_body *body = finder->problem->system->body;
    if (!finder->holds_elements) return false;
    if (body->kind->is_linear(body->layout)) return true;
    if (!(at->norm <= KEPT_FALL * finder->last_norm)) return false;
    const double most = KEPT_WITHIN * body->vertices->edge;
    for (int i = 0; i < body->vertices->count; i++)
        if (wide_any(wide_absolute(at->steps[i] - finder->assembled_at[i]) > most)) return false;
    return true;
}

// Writes the exact matrix. Returns whether only the touched vertices' own blocks have changed.
static bool assemble(direction_finder *finder, const iterate *at)
{
    const step_problem *problem = finder->problem;
    const int count = problem->balance.body->count;
    const bool keeps = may_keep_elements(finder, at);
    if (keeps) {
        problem_place(problem, at->steps);
        for (int i = 0; i < count; i++)
            if (finder->is_touched[i])
                numbers_copy(own_block(problem, i), finder->bare_blocks + 9 * (size_t)i, 9);
    } else {
        problem_assemble(problem, at->steps, false, problem->system->space->matrix);
        memcpy(finder->assembled_at, at->steps, sizeof(vec3) * (size_t)count);
        memset(finder->is_touched, 0, sizeof(bool) * (size_t)count);
    }
    add_contact(finder, at, false, problem->system->space->matrix);
    return keeps;
}

// Writes the matrix that is tried, from the exact one. False if there is no memory.
static bool blend_matrices(direction_finder *finder, const iterate *at, bool is_first)
{
    const step_problem *problem = finder->problem;
    const fem_body *body = problem->system->body;
    const size_t length = sparse_length(&body->pattern);
    double *matrix = problem->system->space->matrix;
    arena *scratch = problem->elements.scratch;
    if (!finder->exact) {
        finder->exact = ARENA_ARRAY(scratch, double, length);
        finder->clamped = ARENA_ARRAY(scratch, double, length);
    }
    if (scratch->failed) return false;
    if (is_first) {
        numbers_copy(finder->exact, matrix, length);
        problem_assemble(problem, at->steps, true, finder->clamped);
        add_contact(finder, at, true, finder->clamped);
    }
    for (size_t k = 0; k < length; k++)
        matrix[k] = finder->exact[k] + finder->blend * (finder->clamped[k] - finder->exact[k]);
    return true;
}

static void shift_matrix(const step_problem *problem, double shift)
{
    const fem_body *body = problem->system->body;
    for (int i = 0; i < body->vertices->count; i++)
        sparse_add_diagonal(&body->pattern, i, wide_splat(shift * problem->balance.masses[i]),
                            problem->system->space->matrix);
}

static sparse_outcome solve(direction_finder *finder, double tolerance, const vec3 *carried,
                            vec3 *right_side, vec3 *direction)
{
    const step_problem *problem = finder->problem;
    const fem_body *body = problem->system->body;
    const solve_space *space = problem->system->space;
    if (carried) {
        sparse_multiply(&body->pattern, space->matrix, false, (const double *)carried,
                        (double *)right_side);
        for (int i = 0; i < body->vertices->count; i++) right_side[i] = -right_side[i];
    }
    const sparse_request request = {
        tolerance, .threads = problem->elements.threads,
        .patience = finder->factors ? 0 : solve_patience(body, space->is_constant)};
    const long before = sparse_solver_work(space->solver).iterations;
    const sparse_outcome outcome =
        sparse_solve(space->solver, &request, (double *)right_side, (double *)direction);
    finder->factors |= request.patience &&
                       sparse_solver_work(space->solver).iterations - before >= request.patience;
    return outcome;
}

sparse_outcome direction_find(direction_finder *finder, const iterate *at, double tolerance,
                              const vec3 *carried, vec3 *right_side, vec3 *direction)
{
    const step_problem *problem = finder->problem;
    const fem_body *body = problem->system->body;
    solve_space *space = problem->system->space;
    const bool is_constant = body->kind->is_linear(body->layout) && !at->touches;
    const bool is_loaded = is_constant && space->is_constant;
    space->is_constant = is_loaded;
    if (is_loaded) problem_place(problem, at->steps);
    const bool is_amended = !is_loaded && assemble(finder, at);
    finder->last_norm = at->norm;
    if (problem->elements.scratch->failed) return SPARSE_NO_MEMORY;
    const double least_shift = LEAST_SHIFT * direction_measure_noise(finder, space->matrix);
    bool has_clamped = false;
    for (int k = 0; k < MOST_TRIES; k++) {
        if (finder->blend > 0) {
            if (!blend_matrices(finder, at, !has_clamped)) return SPARSE_NO_MEMORY;
            has_clamped = true;
        }
        if (finder->shift > 0) shift_matrix(problem, finder->shift);
        const bool is_exact = finder->blend == 0 && finder->shift == 0;
        space->is_constant = is_constant && is_exact;
        finder->holds_elements = is_exact && !is_loaded;
        if (is_amended && is_exact)
            sparse_solver_amend(space->solver, space->matrix, finder->is_touched,
                                problem->elements.threads);
        else if (!is_loaded || !is_exact)
            sparse_solver_load(space->solver, space->matrix, problem->elements.threads);
        const sparse_outcome outcome = solve(finder, tolerance, carried, right_side, direction);
        if (outcome != SPARSE_INDEFINITE) return outcome;
        if (finder->blend == 0 && finder->shift > 0) shift_matrix(problem, -finder->shift);
        if (finder->blend == 1) finder->shift = larger(10 * finder->shift, least_shift);
        finder->blend = clamp(BLEND_FACTOR * finder->blend, LEAST_BLEND, 1);
    }
    return SPARSE_INDEFINITE;
}

void direction_settle_ties(const step_problem *problem, const iterate *at, vec3 *direction)
{
    const vertex_body *body = problem->balance.body;
    const tie_list ties = problem->balance.ties;
    if (!ties.count) return;
    double spare = (LEAST_DESCENT - 1) * slope_along(at->residuals, direction, body->count);
    for (const vertex_tie *tie = ties.items; tie < ties.items + ties.count; tie++) {
        const int i = tie->point - body->first;
        const double *rows = own_block(problem, i);
        const mat3 block = {vec3_load(rows), vec3_load(rows + 3), vec3_load(rows + 6)};
        const vec3 correction =
            free_part(body, i, tie_correction(tie, at->steps[i], direction[i], block));
        const double rise = vec3_dot(at->residuals[i], correction);
        if (!(rise < spare)) continue;
        spare -= rise;
        direction[i] += correction;
    }
}

void direction_trust(direction_finder *finder)
{
    finder->blend = finder->blend > LEAST_BLEND ? finder->blend / BLEND_FACTOR : 0;
}

bool direction_begin(direction_finder *finder, const step_problem *problem)
{
    arena *scratch = problem->elements.scratch;
    const int count = problem->balance.body->count;
    const int touchable = problem->obstacles->count ? count : 0;
    *finder = (direction_finder){
        problem, .expectations = ARENA_ZEROED(scratch, expectation *, touchable),
        .assembled_at = ARENA_ARRAY(scratch, vec3, count),
        .is_touched = ARENA_ARRAY(scratch, bool, count),
        .bare_blocks = ARENA_ARRAY(scratch, double,
                                   9 * (size_t)(problem->balance.ties.count ? count : touchable))};
    return !scratch->failed;
}

void direction_follow(direction_finder *finder, const iterate *at, const vec3 *direction)
{
    const step_problem *problem = finder->problem;
    for (touch_walk walk = {problem, .steps = at->steps};
         at->touches && walk_to_next_touch(&walk);) {
        expected_forces *expected = expectation_of(finder, &walk);
        if (expected)
            *expected = forces_after(&problem->law, walk.target, &walk.touch, *expected,
                                     direction[walk.vertex]);
    }
}
