#include "src/coupling/ipc/newton.h"

#include "src/base/poll.h"
#include "src/coupling/ipc/refusal.h"

// The range of a linear solve's relative tolerance, and that of one that drags.
static const double LOOSEST_SOLVE = 1e-2, TIGHTEST_SOLVE = 1e-10, DRAGGING_SOLVE = 1e-6;

// Contact and the elements leave momentum alone, so a whole step keeps it as well as its linear
// solve was done. The last one's residual is this share of what the tolerance allows.
static const double LAST_SOLVE = 1e-4;

// Of the rest of the way: a drag that gets no farther is stuck.
static const double LEAST_DRAG = 1e-9;

// A drag that is cut short leaves what is in its way pressed too near. The next one waits until the
// residual is down to this share of the forces.
static const double RELAXED_BELOW = 0.5;

// See search.h.
enum { MOST_LEAPS = 4 };

typedef struct {
    ipc_path *path;
    ipc_finder *finder;
    const solver_context *context;
    bool drags;   // the next direction will
    bool is_over; // it has converged, or is stuck
    bool has_converged;
    double ratio; // of the residuals to their round-off, where that is known; or infinity
    int leaps;    // that are left
} newton;

static bool is_balanced(const newton *n)
{
    const ipc_iterate *at = &n->path->at;
    return at->share == 1 && isfinite(at->sums.norm) &&
           at->sums.norm <= n->context->tolerance * at->sums.forces;
}

static bool is_relaxed(const ipc_iterate *at)
{
    return at->sums.norm <= RELAXED_BELOW * at->sums.forces;
}

static bool drag(newton *n)
{
    double length;
    if (!ipc_drag(n->path, &length)) return false;
    n->ratio = INFINITY;
    n->is_over = length < LEAST_DRAG;
    n->drags = n->path->at.share < 1 && is_relaxed(&n->path->at);
    return true;
}

static bool descend(newton *n, bool may_be_last)
{
    const ipc_iterate *at = &n->path->at;
    const double earlier = ipc_noise_ratio(n->finder, at);
    double length;
    if (!ipc_descend(n->path, n->finder, &n->leaps, &length)) return false;
    const double ratio = n->ratio = ipc_noise_ratio(n->finder, at);
    const bool has_stalled = ratio <= NOISE_MARGIN && ratio >= earlier / 2;
    if (at->share < 1) {
        n->drags = length == 0 || has_stalled || is_relaxed(at);
        return true;
    }
    n->has_converged =
        has_stalled || (may_be_last && length == 1 && (ratio <= 1 || is_balanced(n)));
    n->is_over = n->has_converged || length == 0;
    return true;
}

// A linear solve is no better than the next linearisation will be, unless the step may be the last:
// it cuts the error by about that error, and that would be enough.
static bool iterate_once(newton *n)
{
    const iterate *at = &n->path->at.sums;
    const double error = at->norm > 0 ? smaller(at->norm / at->forces, 1) : 0;
    const double enough = larger(n->context->tolerance / error, 1 / n->ratio);
    const bool may_be_last = error <= enough;
    const double wanted = may_be_last ? larger(LAST_SOLVE * enough, TIGHTEST_SOLVE) : error;
    const sparse_outcome outcome = ipc_direction_find(
        n->finder, &n->path->at, n->drags,
        n->drags ? DRAGGING_SOLVE : smaller(wanted, LOOSEST_SOLVE), n->path->direction);
    if (outcome != SPARSE_SOLVED) {
        n->is_over = true;
        return outcome != SPARSE_NO_MEMORY;
    }
    return n->drags ? drag(n) : descend(n, may_be_last);
}

pb_status ipc_minimise(ipc_path *path, ipc_finder *finder, long *iterations)
{
    const solver_context *context = path->problem->met->own.context;
    newton n = {
        path, finder, context, .drags = path->at.share < 1, .ratio = INFINITY, .leaps = MOST_LEAPS};
    int k = 0;
    for (; !n.is_over && k < context->iterations && isfinite(path->at.sums.norm); k++) {
        if (poll_says_stop(context->poll))
            return error_set(context->error, PB_ERROR_INTERRUPTED, "interrupted");
        if (!iterate_once(&n)) return error_no_memory(context->error);
    }
    *iterations += k;
    return n.has_converged || is_balanced(&n) ? PB_OK : ipc_refuse(path, k, context->error);
}
