// Projected Newton: a Newton step in the entries that no bound holds, clamped to the box and
// shortened until the value falls. It ends when a whole step leaves the same entries held.
#include "src/math/box_quadratic.h"

#include <string.h>

#include "src/math/vec3.h"

enum { MOST_ITERATIONS = 100, MOST_HALVINGS = 40 };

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

// Writes the downhill slopes of the free entries, and returns whether those are other ones now.
static bool find_free(box_quadratic *p, double *downhill)
{
    bool has_changed = false;
    int count = 0;
    for (int i = 0; i < p->size; i++) {
        const double slope = slope_at(p, p->x, (size_t)i);
        if ((p->x[i] <= p->lower[i] && slope >= 0) || (p->x[i] >= p->upper[i] && slope <= 0))
            continue;
        has_changed |= count >= p->free_count || p->free[count] != i;
        downhill[count] = -slope;
        p->free[count++] = i;
    }
    has_changed |= count != p->free_count;
    p->free_count = count;
    return has_changed;
}

static bool factor_free(const box_quadratic *p)
{
    const size_t count = (size_t)p->free_count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            p->factor[i * count + j] =
                p->hessian[(size_t)p->free[i] * (size_t)p->size + (size_t)p->free[j]];
    return cholesky_factor(p->factor, p->free_count);
}

// Returns whether any entry was clamped.
static bool move_within(const box_quadratic *p, const double *step, double length, double *moved)
{
    bool is_clamped = false;
    memcpy(moved, p->x, sizeof *moved * (size_t)p->size);
    for (int k = 0; k < p->free_count; k++) {
        const int i = p->free[k];
        const double aim = p->x[i] + length * step[k];
        moved[i] = clamp(aim, p->lower[i], p->upper[i]);
        is_clamped |= moved[i] != aim;
    }
    return is_clamped;
}

bool box_quadratic_solve(box_quadratic *problem)
{
    double *x = problem->x, *step = problem->work, *moved = problem->work + problem->size;
    for (int i = 0; i < problem->size; i++)
        x[i] = clamp(x[i], problem->lower[i], problem->upper[i]);
    problem->free_count = -1;
    bool is_least_of_free = false;
    for (int iteration = 0;; iteration++) {
        const bool has_changed = find_free(problem, step);
        if (has_changed && !factor_free(problem)) return false;
        if ((is_least_of_free && !has_changed) || iteration == MOST_ITERATIONS) return true;
        cholesky_solve(problem->factor, problem->free_count, step);
        is_least_of_free = !move_within(problem, step, 1, moved);
        if (!is_least_of_free) {
            const double value = value_at(problem, x);
            for (int halvings = 1; !(value_at(problem, moved) < value); halvings++) {
                if (halvings > MOST_HALVINGS) return true;
                move_within(problem, step, ldexp(1, -halvings), moved);
            }
        }
        memcpy(x, moved, sizeof *x * (size_t)problem->size);
    }
}
