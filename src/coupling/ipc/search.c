#include "src/coupling/ipc/search.h"

// A search ends where the slope is down to this share. A barrier is a wall, and friction a kink,
// which Newton's method is slow to come back from.
static const double SLOPE_SHARE = 0.3;

enum { MOST_TRIALS = 40, FINE_TRIALS = 6 };

// Whether the pins go about as these steps would take them.
static bool pins_go_along(const ipc_problem *problem, const vec3 *steps)
{
    for (int i = 0; i < problem->nodes->vertex_count; i++) {
        if (!problem->held[i]) continue;
        const vec3 held = steps[i] - joint_free_part(problem->held, i, steps[i]);
        if (vec3_norm(problem->pinned[i] - held) >
            CARRIED_BEYOND * joint_body_of(&problem->elements, i)->balance.body->edge)
            return false;
    }
    return true;
}

// Towards where all would be if it went on as it moves.
static void head_for_coasting(ipc_path *path)
{
    const ipc_problem *problem = path->problem;
    joint_coast(&problem->elements, path->direction);
    joint_hubs_write(problem->dofs.system->model, 0, NULL,
                     path->direction + problem->dofs.first_hub);
    for (int i = 0; i < problem->count; i++) path->direction[i] -= path->at.sums.steps[i];
}

// Takes the whole direction and the whole share, or nothing.
static bool arrive(ipc_path *path)
{
    double length = ipc_path_aim(path, 1);
    if (length < 1 || !pins_go_along(path->problem, path->direction)) return true;
    if (!ipc_path_go(path, &length)) return false;
    if (length == 1) ipc_path_take_trial(path);
    return true;
}

// Bodies go on as they move, as far as that is free, unless it is better to stop.
bool ipc_guess(ipc_path *path)
{
    if (!arrive(path)) return false;
    head_for_coasting(path);
    if (path->at.share < 1) return arrive(path) && ipc_path_review(path);
    double length = ipc_path_aim(path, 1);
    if (!ipc_path_review(path) || !ipc_path_go(path, &length)) return false;
    if (length > 0 && !ipc_path_try(path)) return false;
    if (length > 0 && path->trial.sums.value < path->at.sums.value)
        ipc_path_take_trial(path);
    else
        ipc_path_stay(path);
    return true;
}

static bool is_at_round_off(const ipc_finder *finder, const ipc_iterate *at)
{
    return isfinite(at->sums.value) && ipc_noise_ratio(finder, at) <= NOISE_MARGIN;
}

static bool takes_leap(const ipc_path *path, const ipc_finder *finder, int *leaps)
{
    const iterate *at = &path->at.sums, *trial = &path->trial.sums;
    return finder->hessian.blend == 0 &&
           trial->value - trial->potential < at->value - at->potential && (*leaps)-- > 0;
}

bool ipc_descend(ipc_path *path, const ipc_finder *finder, int *leaps, double *length)
{
    const iterate *trial = &path->trial.sums;
    const search_line line =
        line_from(&path->at.sums, path->direction, path->problem->count, ipc_energy_noise(finder));
    const double flat = -SLOPE_SHARE * line.slope;
    double lengths[2] = {0}, slopes[2] = {line.slope}; // before and beyond the least
    *length = ipc_path_aim(path, path->at.share);
    for (int k = 0; k < MOST_TRIALS; k++) {
        const double tried = *length;
        if (!ipc_path_go(path, length)) return false;
        if (*length == 0) break;
        if (!ipc_path_try(path)) return false;
        const double slope = slope_along(trial->residuals, line.direction, line.count);
        const bool is_lower = line_has_fallen(&line, line_change(&line, trial, *length), *length);
        const bool is_farthest = k == 0 || *length < tried;
        const bool is_near = k >= FINE_TRIALS || (slope <= flat && (is_farthest || slope >= -flat));
        if ((is_lower && is_near) || is_at_round_off(finder, &path->trial) ||
            (*length == 1 && takes_leap(path, finder, leaps))) {
            ipc_path_take_trial(path);
            return true;
        }
        const int end = !is_lower || slope > 0;
        lengths[end] = *length;
        slopes[end] = slope;
        const double share = slopes[1] > 0 ? slopes[0] / (slopes[0] - slopes[1]) : 0.5;
        *length = lengths[0] + clamp(share, 0.2, 0.8) * (lengths[1] - lengths[0]);
    }
    *length = 0;
    ipc_path_stay(path);
    return true;
}

bool ipc_drag(ipc_path *path, double *length)
{
    *length = ipc_path_aim(path, 1);
    if (!ipc_path_go(path, length)) return false;
    if (*length == 0) return true;
    ipc_path_take_trial(path);
    return ipc_path_review(path);
}
