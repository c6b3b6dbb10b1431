#include "src/fem/newton.h"

#include "src/base/poll.h"
#include "src/fem/search.h"
#include "src/fem/support.h"

// The loosest relative tolerance of a linear solve.
static const double LOOSEST_SOLVE = 1e-2;

// A stop is not tried as a guess where contact has less than this share of the kinetic energy.
static const double STOPPING_SHARE = 1e-2;

// A guess in which the pins jump would turn the elements beside them inside out.
static sparse_outcome follow_pins(descent *d)
{
    vec3 *gaps = d->trial.steps, *steps = d->at.steps, most = VEC3_ZERO;
    memcpy(gaps, steps, sizeof(vec3) * (size_t)d->body->count);
    balance_hold(&d->problem->balance, gaps);
    for (int i = 0; i < d->body->count; i++) {
        gaps[i] -= steps[i];
        most = wide_select(wide_absolute(gaps[i]) > most, wide_absolute(gaps[i]), most);
    }
    if (wide_sum(most) <= CARRIED_BEYOND * d->body->edge) return SPARSE_SOLVED;
    problem_evaluate(d->problem, d->momenta, &d->at);
    const sparse_outcome outcome =
        direction_find(&d->finder, &d->at, 1e-4, gaps, d->right_side, d->direction);
    for (int i = 0; outcome == SPARSE_SOLVED && i < d->body->count; i++)
        steps[i] += d->direction[i];
    return outcome;
}

// An extension's material need not be defined where a guess has inverted an element.
static void guess_no_motion(descent *d)
{
    memset(d->at.steps, 0, sizeof(vec3) * (size_t)d->body->count);
    balance_hold(&d->problem->balance, d->at.steps);
    problem_evaluate(d->problem, d->momenta, &d->at);
}

static double kinetic_energy(const vertex_balance *balance)
{
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < balance->body->count; i++)
        sum += balance->masses[i] * balance->velocities[i] * balance->velocities[i];
    return wide_sum(sum) / 2;
}

// The body goes on as it moves. One that touches may rather stop, and one that nothing holds fall
// freely.
static bool guess(descent *d)
{
    const vertex_balance *balance = &d->problem->balance;
    for (int i = 0; i < d->body->count; i++)
        d->at.steps[i] = balance->substep * balance->velocities[i];
    if (follow_pins(d) == SPARSE_NO_MEMORY) return false;
    balance_hold(balance, d->at.steps);
    problem_evaluate(d->problem, d->momenta, &d->at);
    if (d->problem->system->body->law.material && !isfinite(d->at.value)) guess_no_motion(d);
    if (d->body->is_static || (d->body->hold_count && !d->at.touches)) return true;
    if (d->at.touches && d->at.contact < STOPPING_SHARE * kinetic_energy(balance)) return true;
    for (int i = 0; i < d->body->count; i++)
        d->trial.steps[i] = d->at.touches ? VEC3_ZERO : -d->momenta[i] / balance->diagonal[i];
    balance_hold(balance, d->trial.steps);
    problem_evaluate(d->problem, d->momenta, &d->trial);
    if (d->trial.value < d->at.value) iterates_exchange(&d->at, &d->trial);
    return true;
}

// Slack cloth and bars have no stiffness across themselves. This much of the masses keeps a step
// within the body's extent, and vanishes with the residual, so convergence stays quadratic.
static double slack_shift(const descent *d)
{
    const fem_body *body = d->problem->system->body;
    if (!d->body->is_static || body->description->kind == FEM_SOLID) return 0;
    double squares = 0, mass = 0;
    for (int i = 0; i < d->body->count; i++) {
        squares += vec3_dot(d->right_side[i], d->right_side[i]) / d->problem->balance.masses[i];
        mass += d->problem->balance.masses[i];
    }
    return sqrt(squares / mass) / body->extent;
}

double weight_norm(const vertex_balance *balance)
{
    vec3 squares = VEC3_ZERO;
    for (int i = 0; i < balance->body->count; i++) {
        const vec3 impulse = balance->masses[i] * (balance->results[i] - balance->velocities[i]);
        squares += impulse * impulse;
    }
    return sqrt(wide_sum(squares)) / balance->substep;
}

static pb_status refuse(const descent *d, int iterations, double scale, pb_error *error)
{
    int worst = 0;
    double most = 0;
    for (int i = 0; i < d->body->count; i++) {
        const double force = vec3_norm(free_part(d->body, i, d->at.residuals[i]));
        if (!(force <= most) && !isnan(most)) most = force, worst = i;
    }
    if (!isfinite(most) && d->problem->system->body->law.material)
        return refuse_law_result(d->problem->system->body, "stress", "vertex", (size_t)worst,
                                 error);
    if (!isfinite(d->at.norm))
        return error_set(error, PB_ERROR_DIVERGED,
                         "the forces on vertex %d of '%s' overflow: check its state and its loads",
                         worst, vertex_body_name(d->body));
    return error_set(error, PB_ERROR_DIVERGED,
                     "Newton's method did not converge for '%s' in %d iteration%s: the residual is "
                     "%.2g of the forces, and greatest at vertex %d (%.2g N). %s, or raise "
                     "`iterations`",
                     vertex_body_name(d->body), iterations, iterations == 1 ? "" : "s",
                     d->at.norm / scale, worst, most,
                     d->body->is_static ? "Apply the loads and move the pins over more steps"
                                        : "Use more substeps");
}

// A linear body's one solve goes all the way. Others are solved no better than the next
// linearisation will be.
static sparse_outcome find_direction(descent *d, double scale, double wanted)
{
    const fem_body *body = d->problem->system->body;
    const bool is_linear = body->kind->is_linear(body->layout) && !d->at.touches;
    const double loosest = is_linear ? 0 : smaller(LOOSEST_SOLVE, d->at.norm / scale);
    for (int i = 0; i < d->body->count; i++)
        d->right_side[i] = free_part(d->body, i, -d->at.residuals[i]);
    d->finder.shift = slack_shift(d);
    return direction_find(&d->finder, &d->at, larger(loosest, 0.5 * wanted / d->at.norm), NULL,
                          d->right_side, d->direction);
}

static pb_status minimise(descent *d, const solver_context *context)
{
    const double weight = weight_norm(&d->problem->balance);
    for (int k = 0;; k++) {
        const double scale = larger(d->at.forces, weight), wanted = context->tolerance * scale;
        const double norm = d->at.norm;
        if (norm <= wanted && isfinite(norm)) return PB_OK;
        if (k == context->iterations || !isfinite(norm)) return refuse(d, k, scale, context->error);
        if (poll_says_stop(context->poll))
            return error_set(context->error, PB_ERROR_INTERRUPTED, "interrupted");
        const sparse_outcome outcome = find_direction(d, scale, wanted);
        if (outcome == SPARSE_NO_MEMORY || context->scratch->failed)
            return error_no_memory(context->error);
        const bool has_moved = descent_advance(d, outcome != SPARSE_INDEFINITE);
        if (descent_has_stalled(d, norm)) return PB_OK;
        if (!has_moved) return refuse(d, k + 1, scale, context->error);
    }
}

pb_status newton_solve(const step_problem *problem, const solver_context *context)
{
    const vertex_balance *balance = &problem->balance;
    descent d;
    if (!descent_make(problem, &d)) return error_no_memory(context->error);
    balance_begin(balance, context->threads, d.momenta);
    if (!guess(&d)) return error_no_memory(context->error);
    const pb_status status = minimise(&d, context);
    if (d.body->is_static && status != PB_ERROR_MEMORY)
        TRY(check_joints(problem->system->body, d.at.steps, context->error));
    TRY(status);
    memcpy(balance->steps, d.at.steps, sizeof(vec3) * (size_t)d.body->count);
    balance_end(balance, d.at.residuals, context->values.of[PB_STATE]);
    if (d.at.touches) problem_load_carriers(problem, balance->steps);
    return PB_OK;
}
