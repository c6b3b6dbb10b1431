// An active-set method. Newton steps in the free entries, clamped to the box, hold ever more
// entries until a whole step fits. Those that a bound then holds against their slope are let go,
// and it starts again. The value falls all the way, so no set of free entries comes twice.
#include "src/math/box_quadratic.h"

#include <string.h>

#include "src/math/vec3.h"

enum { MOST_HALVINGS = 10 };

static double slope_at(const box_quadratic *p, const double *x, size_t i)
{
    return p->gradient[i] + dense_dot(p->hessian + i * (size_t)p->size, x, (size_t)p->size);
}

static double value_at(const box_quadratic *p, const double *x)
{
    double value = 0;
    for (size_t i = 0; i < (size_t)p->size; i++)
        value += x[i] * (slope_at(p, x, i) + p->gradient[i]) / 2;
    return value;
}

static bool is_blocked(const box_quadratic *p, int i, double direction)
{
    return (p->x[i] <= p->lower[i] && direction <= 0) || (p->x[i] >= p->upper[i] && direction >= 0);
}

// Frees the entries that can go downhill. Returns whether those are other ones than before.
static bool find_free(box_quadratic *p)
{
    bool has_changed = false;
    int count = 0;
    for (int i = 0; i < p->size; i++) {
        if (is_blocked(p, i, -slope_at(p, p->x, (size_t)i))) continue;
        has_changed |= count >= p->free_count || p->free[count] != i;
        p->free[count++] = i;
    }
    has_changed |= count != p->free_count;
    p->free_count = count;
    return has_changed;
}

static bool find_newton_step(const box_quadratic *p, double *step)
{
    const size_t count = (size_t)p->free_count;
    for (size_t i = 0; i < count; i++) {
        step[i] = -slope_at(p, p->x, (size_t)p->free[i]);
        for (size_t j = 0; j <= i; j++)
            p->factor[i * count + j] =
                p->hessian[(size_t)p->free[i] * (size_t)p->size + (size_t)p->free[j]];
    }
    if (!cholesky_factor(p->factor, p->free_count)) return false;
    cholesky_solve(p->factor, p->free_count, step);
    return true;
}

// The fraction of the step at which the free entry k meets its bound.
static double room_of(const box_quadratic *p, const double *step, int k)
{
    const int i = p->free[k];
    return step[k] == 0 ? INFINITY
                        : ((step[k] < 0 ? p->lower[i] : p->upper[i]) - p->x[i]) / step[k];
}

static void move_within(const box_quadratic *p, const double *step, double length, double *moved)
{
    memcpy(moved, p->x, sizeof *moved * (size_t)p->size);
    for (int k = 0; k < p->free_count; k++) {
        const int i = p->free[k];
        moved[i] = length >= room_of(p, step, k)
                       ? (step[k] < 0 ? p->lower[i] : p->upper[i])
                       : clamp(p->x[i] + length * step[k], p->lower[i], p->upper[i]);
    }
}

// Goes to the first bound, or farther with clamping where that is better. Returns whether the whole
// step fitted.
static bool take_step(box_quadratic *p, const double *step, double *moved)
{
    double room = 1;
    for (int k = 0; k < p->free_count; k++) room = smaller(room, room_of(p, step, k));
    move_within(p, step, room, moved);
    if (room < 1) {
        const double at_first = value_at(p, moved);
        for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
            const double length =
                halvings < MOST_HALVINGS ? larger(ldexp(1, -halvings), room) : room;
            move_within(p, step, length, moved);
            if (length == room || value_at(p, moved) < at_first) break;
        }
    }
    memcpy(p->x, moved, sizeof *moved * (size_t)p->size);
    if (room == 1) return true;
    int count = 0;
    for (int k = 0; k < p->free_count; k++)
        if (!is_blocked(p, p->free[k], step[k])) p->free[count++] = p->free[k];
    const bool has_held_more = count < p->free_count; // unless the step is not finite
    p->free_count = count;
    return !has_held_more;
}

bool box_quadratic_solve(box_quadratic *problem)
{
    double *step = problem->work, *moved = problem->work + problem->size, value = INFINITY;
    for (int i = 0; i < problem->size; i++)
        problem->x[i] = clamp(problem->x[i], problem->lower[i], problem->upper[i]);
    problem->free_count = -1;
    while (find_free(problem)) {
        do {
            if (!find_newton_step(problem, step)) return false;
        } while (!take_step(problem, step, moved));
        const double reached = value_at(problem, problem->x);
        if (!(reached < value)) break; // round-off
        value = reached;
    }
    return true;
}
