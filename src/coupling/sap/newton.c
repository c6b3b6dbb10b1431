// Stiction is a narrow valley, whose walls stop a line search at the first contact that turns
// round. So steps are bold at first: whole ones, in which each contact's force is an unknown of its
// own. If a few of those get no lower, the method goes back and takes careful ones for a while,
// which search the line and always descend.
#include "src/coupling/sap/newton.h"

#include "src/base/poll.h"
#include "src/coupling/sap/cost.h"
#include "src/coupling/sap/refusal.h"

// The loosest relative tolerance of a linear solve.
static const double LOOSEST_SOLVE = 1e-3;

enum { MOST_CUTS = 40, MOST_STRIKES = 8, CAUTIOUS_STEPS = 4 };

typedef struct {
    sap_cost_terms cost;
    joint_hessian hessian;
    iterate at, trial;
    vec3 *right_side, *direction;
    double noise; // of the residual's norm

    iterate lowest; // so far, without its residuals
    int strikes;    // bold steps since then
    int caution;    // careful steps to take before the next bold one
    int retreats;
} minimiser;

// Bodies go on as they move, but those that nothing holds or may touch fall freely.
static void coast(const minimiser *m, const double *contact_masses)
{
    const joint_problem *problem = m->cost.problem;
    joint_coast(problem, m->at.steps);
    joint_dofs_guess(m->cost.dofs, m->at.steps);
    for (int b = 0; b < problem->body_count; b++) {
        const vertex_balance *own = &problem->bodies[b].balance;
        const int first = own->body->first;
        bool is_free = !own->body->hold_count;
        for (int i = 0; i < own->body->count; i++) is_free &= contact_masses[first + i] == 0;
        for (int i = 0; is_free && i < own->body->count; i++)
            m->at.steps[first + i] =
                own->masses[i] / own->substep * own->results[i] / own->diagonal[i];
    }
}

// A guess in which the pins jump would turn the elements beside them inside out.
static sparse_outcome follow_pins(minimiser *m)
{
    const joint_problem *problem = m->cost.problem;
    vec3 *steps = m->at.steps, *gaps = m->direction;
    memcpy(gaps, steps, sizeof *gaps * (size_t)m->cost.count);
    joint_hold(problem, gaps);
    for (int i = 0; i < m->cost.count; i++) gaps[i] -= steps[i];
    bool jumps = false;
    for (int b = 0; b < problem->body_count; b++) {
        const vertex_body *body = problem->bodies[b].balance.body;
        for (const hold *own = body->holds; own < body->holds + body->hold_count; own++)
            jumps |= fabs(gaps[body->first + own->vertex][own->axis]) > CARRIED_BEYOND * body->edge;
    }
    if (!jumps) return SPARSE_SOLVED;
    sap_cost_evaluate(&m->cost, &m->at);
    sap_cost_straighten(&m->cost, &m->at, false, m->right_side);
    memset(m->right_side, 0, sizeof *gaps * (size_t)m->cost.count);
    const sparse_outcome outcome =
        joint_solve(&m->cost.matrix, &m->hessian, steps, m->right_side, 1e-4, gaps);
    for (int i = 0; outcome == SPARSE_SOLVED && i < m->cost.count; i++) steps[i] += gaps[i];
    return outcome;
}

static void try_length(minimiser *m, double length)
{
    for (int i = 0; i < m->cost.count; i++)
        m->trial.steps[i] = m->at.steps[i] + length * m->direction[i];
    sap_cost_evaluate(&m->cost, &m->trial);
}

static void note_lowest(minimiser *m)
{
    vec3 *steps = memcpy(m->lowest.steps, m->at.steps, sizeof(vec3) * (size_t)m->cost.count);
    m->lowest = m->at;
    m->lowest.steps = steps;
    m->strikes = 0;
}

// Goes to the least along the line, and back as far as the elements' true potential asks. False if
// nothing is lower.
static bool step_carefully(minimiser *m)
{
    const search_line line =
        line_from(&m->at, m->direction, m->cost.count, m->cost.matrix.energy_noise);
    double length = sap_cost_search(&m->cost, m->direction, line.slope, false);
    for (int k = 0; k < MOST_CUTS && length > 0; k++, length /= 2) {
        try_length(m, length);
        const double change = line_change(&line, &m->trial, length);
        if (!(line_has_fallen(&line, change, length) || m->trial.norm <= m->noise)) continue;
        iterates_exchange(&m->at, &m->trial);
        note_lowest(m);
        m->caution--;
        return true;
    }
    sap_cost_evaluate(&m->cost, &m->at);
    return false;
}

static void retreat(minimiser *m)
{
    memcpy(m->at.steps, m->lowest.steps, sizeof(vec3) * (size_t)m->cost.count);
    sap_cost_evaluate(&m->cost, &m->at);
    m->caution = CAUTIOUS_STEPS * ++m->retreats;
}

static void step_boldly(minimiser *m)
{
    const double fall = slope_along(m->right_side, m->direction, m->cost.count);
    try_length(m, sap_cost_search(&m->cost, m->direction, -fall, true));
    iterates_exchange(&m->at, &m->trial);
    const double change = m->at.value - m->lowest.value,
                 noise = value_noise(&m->lowest, m->cost.matrix.energy_noise);
    if (change < -noise || (change <= noise && m->at.norm < m->lowest.norm / 2))
        note_lowest(m);
    else if (++m->strikes > MOST_STRIKES || !isfinite(m->at.norm))
        retreat(m);
}

// The expected forces must be right to a share of the true ones, however great the residual is.
static sparse_outcome find_direction(minimiser *m, double wanted)
{
    const double share = m->at.norm / m->at.forces;
    const double loosest = smaller(LOOSEST_SOLVE / larger(share, 1), share);
    sap_cost_straighten(&m->cost, &m->at, !m->caution, m->right_side);
    memset(m->direction, 0, sizeof(vec3) * (size_t)m->cost.count);
    const sparse_outcome outcome = joint_solve(
        &m->cost.matrix, &m->hessian, m->at.steps, m->right_side,
        larger(loosest, smaller(0.01 * wanted / m->at.norm, LOOSEST_SOLVE)), m->direction);
    m->noise = NOISE_MARGIN * sap_cost_noise(&m->cost, m->at.steps);
    return outcome;
}

// Whether the last step shows that round-off lets it get no nearer.
static bool has_stalled(const minimiser *m, const iterate *earlier)
{
    return m->at.norm <= m->noise && m->at.norm > earlier->norm / 2 &&
           fabs(m->at.value - earlier->value) <= value_noise(earlier, m->cost.matrix.energy_noise);
}

static pb_status minimise(const meeting *met, minimiser *m)
{
    const solver_context *context = met->own.context;
    note_lowest(m);
    for (int k = 0;; k++) {
        const iterate earlier = m->at;
        const double norm = earlier.norm, wanted = context->tolerance * m->at.forces;
        if (norm <= wanted && isfinite(norm)) return PB_OK;
        if (k == context->iterations || !isfinite(norm))
            return sap_refuse(met, &m->cost, &m->at, k);
        if (poll_says_stop(context->poll))
            return error_set(context->error, PB_ERROR_INTERRUPTED, "interrupted");
        const sparse_outcome outcome = find_direction(m, wanted);
        if (outcome == SPARSE_NO_MEMORY) return error_no_memory(context->error);
        bool is_stuck = false;
        if (m->caution)
            is_stuck = outcome != SPARSE_SOLVED || !step_carefully(m);
        else
            (outcome == SPARSE_SOLVED ? step_boldly : retreat)(m);
        if (context->scratch->failed) return error_no_memory(context->error);
        if (has_stalled(m, &earlier)) return PB_OK;
        if (is_stuck) return sap_refuse(met, &m->cost, &m->at, k + 1);
    }
}

pb_status sap_newton_solve(const meeting *met, const joint_problem *problem, joint_dofs *dofs)
{
    const solver_context *context = met->own.context;
    sap_frame *frame = met->own.frame;
    minimiser m = {.hessian = {sap_cost_add_hessian, .context = &m.cost}};
    if (!sap_cost_make(problem, dofs, &frame->rows, ((const sap_system *)met->own.instance)->work,
                       context->frame, &m.cost))
        return error_no_memory(context->error);
    vec3 **arrays[] = {&m.right_side,  &m.direction,       &m.at.steps,    &m.at.residuals,
                       &m.trial.steps, &m.trial.residuals, &m.lowest.steps};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = ARENA_ZEROED(context->scratch, vec3, m.cost.count);
    if (context->scratch->failed) return error_no_memory(context->error);
    coast(&m, frame->rows.vertex_masses);
    if (follow_pins(&m) == SPARSE_NO_MEMORY) return error_no_memory(context->error);
    joint_hold(problem, m.at.steps);
    sap_cost_evaluate(&m.cost, &m.at);
    TRY(minimise(met, &m));
    if (context->is_recorded) sap_cost_straighten(&m.cost, &m.at, false, m.right_side);

    frame->steps = arena_copy(context->frame, m.at.steps, sizeof(vec3) * (size_t)m.cost.count);
    if (!frame->steps || context->scratch->failed ||
        (context->is_recorded &&
         !joint_factor_keep(&m.cost.matrix, &m.hessian, m.at.steps, &frame->factor)))
        return error_no_memory(context->error);
    joint_end(met, problem, m.at.steps, m.at.residuals);
    return joint_dofs_end(dofs);
}
