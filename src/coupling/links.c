#include "src/coupling/links.h"

#include "src/coupling/link_problem.h"

// True loads are about this share of those that the error is measured against, so the tolerance is
// multiplied by it.
static const double USUAL_LOAD = 1e-3;
static const double LEAST_ERROR = 1e-15;

// Below this, an error that no longer falls is round-off, which a light link magnifies.
static const double STALLED_BELOW = 1e-9;

// Below this, what is left of the residual is too little to share.
static const double SHARED_ABOVE = 1e-14;

// Below this, Newton's step is trusted even where it leads uphill.
static const double TRUSTED_BELOW = 1e-6;

// The range of the drag that is added until a step leads downhill.
static const double LEAST_DRAG = 1e-3, MOST_DRAG = 4;

// A line search ends where the slope is down to this share.
static const double SLOPE_SHARE = 0.3;

// Friction can lead whole steps round in a circle, so steps are halved after PATIENCE of them have
// gained nothing.
enum { MOST_LINE_TRIALS = 30, PATIENCE = 3 };

// dV . r. Without friction the solution is the minimum of an energy, and this is its slope along
// the step, which rises.
static double slope_along(const link_problem *s)
{
    double slope = 0;
    for (int l = 0; l < s->count; l++) slope += spatial_dot(s->motion_step[l], s->residual[l]);
    return slope;
}

static bool find_descent(const link_problem *s)
{
    double drag = 0;
    for (;;) {
        bool is_regular;
        if (!link_problem_linearize(s, true, drag, &is_regular) || !link_problem_find_step(s))
            return false;
        if (drag > MOST_DRAG || (is_regular && (s->error < TRUSTED_BELOW || slope_along(s) <= 0)))
            return true;
        drag = larger(4 * drag, LEAST_DRAG);
    }
}

static pb_status try_length(link_problem *s, double length)
{
    for (int l = 0; l < s->count; l++)
        s->loads[l] = spatial_scale_add(length, s->step[l], s->start[l]);
    impulses_undo(s->frame, s->runs);
    return link_problem_try(s);
}

// Goes the longest way if that halves the least error so far, or stops short of the minimum.
// Otherwise it looks for the minimum by false position, and halves the slope at an end that stays
// (the Illinois rule).
static pb_status search_line(link_problem *s, double longest, double least_error)
{
    const double error = s->error, allowed = -SLOPE_SHARE * slope_along(s);
    double lengths[2] = {0, longest}, slopes[2] = {slope_along(s), 0};
    TRY(try_length(s, longest));
    slopes[1] = slope_along(s);
    if (error < STALLED_BELOW || s->error < least_error / 2 || !(allowed > 0 && slopes[1] > 0))
        return PB_OK;
    for (int trial = 0, last = 1; trial < MOST_LINE_TRIALS; trial++) {
        const double length =
            (lengths[0] * slopes[1] - lengths[1] * slopes[0]) / (slopes[1] - slopes[0]);
        TRY(try_length(s, length));
        const double slope = slope_along(s);
        if (!(slope > 0 || slope < -allowed)) break;
        const int end = slope > 0;
        if (end == last) slopes[!end] /= 2;
        lengths[end] = length;
        slopes[end] = slope;
        last = end;
    }
    return PB_OK;
}

static pb_status iterate(link_problem *s, bool *has_converged)
{
    const rigid_options *options = &s->model->options;
    const double goal = larger(USUAL_LOAD * options->tolerance, LEAST_ERROR);
    TRY(link_problem_try(s));
    *has_converged = s->error <= goal;
    double least_error = s->error;
    for (int k = 0, idle = 0; k < options->iterations && !*has_converged; k++) {
        const double error = s->error;
        if (!find_descent(s)) return error_no_memory(s->context->error);
        TRY(search_line(s, idle < PATIENCE ? 1 : 0.5, least_error));
        *has_converged = s->error <= goal || (s->error < STALLED_BELOW && s->error > error / 2);
        idle = s->error < 0.9 * least_error ? 0 : idle + 1;
        if (idle == 0) least_error = s->error;
    }
    return PB_OK;
}

// What is left of the residual must go somewhere, and a light link that took it alone would magnify
// it. This shares it with the points in contact, as if they stuck.
static bool share_residual(const link_problem *s)
{
    if (!(s->error < SHARED_ABOVE)) {
        bool is_regular;
        if (!link_problem_linearize(s, false, 1, &is_regular) || !link_problem_find_step(s))
            return false;
        impulses_drag(s->frame, s->model->substep, s->motion_step);
        for (int l = 0; l < s->count; l++) s->loads[l] = spatial_add(s->start[l], s->step[l]);
    }
    for (int l = 0; l < s->count; l++) link_carrier(s, l)->load = s->loads[l];
    return true;
}

pb_status links_solve(const coupled_scene *scene, const solver_context *context,
                      coupler_frame *frame, rigid_frame *rigid)
{
    link_problem s;
    if (!link_problem_init(&s, scene, context, frame, rigid))
        return error_no_memory(context->error);
    bool has_converged, is_regular = true;
    TRY(iterate(&s, &has_converged));
    impulses_keep(frame, s.runs);
    if (!share_residual(&s) ||
        (context->is_recorded && !link_problem_linearize(&s, true, 0, &is_regular)))
        return error_no_memory(context->error);
    frame->links.has_converged = has_converged && is_regular;

    double *applied = rigid_inputs_view(s.model, frame->rigid_inputs).xfrc_applied;
    for (int l = 0; l < s.count; l++)
        load_add_to(applied + LOAD_LENGTH * frame->links.bodies[l], s.loads[l]);
    link_problem_load(&s);
    return substep_solve(scene->rigid, context, rigid);
}
