#include "src/jobs/identify/inertias.h"

#include "src/jobs/identify/unknowns.h"

#define ROUND_OFF 1e-12
enum { MOST_SWEEPS = 100 };

static double moment(const triangle *t, int k, const double *values)
{
    return t->unknowns[k] < 0 ? t->held[k] : values[t->unknowns[k]];
}

double triangle_slack(const fit *problem, const triangle *t, int side, const double *values,
                      double slopes[3])
{
    const double sum = moment(t, 0, values) + moment(t, 1, values) + moment(t, 2, values);
    for (int k = 0; k < 3; k++) {
        const long i = t->unknowns[k];
        slopes[k] = i < 0 || sum <= 0 ? 0 : unknown_slope(&problem->unknowns[i], values[i]) / sum;
    }
    slopes[side] = -slopes[side];
    return sum > 0 ? 1 - 2 * moment(t, side, values) / sum : 1;
}

// Shrinks the moment that is too large and grows the others, those that can move, by one fraction.
static bool close_triangle(const fit *problem, const triangle *t, int side, double *values)
{
    double excess = 0, sum = 0, movable = 0, changes[3] = {0};
    for (int k = 0; k < 3; k++) {
        const double value = moment(t, k, values);
        excess += k == side ? value : -value;
        sum += value;
        const long i = t->unknowns[k];
        if (i >= 0 &&
            value != (k == side ? problem->unknowns[i].lower : problem->unknowns[i].upper))
            movable += changes[k] = value > 0 ? value : problem->unknowns[i].typical;
    }
    if (excess <= ROUND_OFF * sum) return true;
    double moved[3] = {0};
    for (int k = 0; k < 3 && movable > 0; k++)
        moved[k] = moment(t, k, values) + (k == side ? -1 : 1) * changes[k] * excess / movable;
    for (int k = 0; k < 3 && movable > 0; k++) {
        const long i = t->unknowns[k];
        if (i >= 0)
            values[i] = clamp(moved[k], problem->unknowns[i].lower, problem->unknowns[i].upper);
    }
    return false;
}

bool triangles_restore(const fit *problem, double *values)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool are_possible = true;
        for (size_t i = 0; i < problem->triangle_count; i++)
            for (int side = 0; side < 3; side++)
                are_possible &= close_triangle(problem, &problem->triangles[i], side, values);
        if (are_possible) return true;
    }
    return false;
}

pb_status triangles_find(fit *problem)
{
    setting *job = problem->job;
    const packed_field *moments =
        pack_find(&job->parameters, pb_model_field(job->model, "body_inertia", NULL));
    if (!moments) return PB_OK;
    const size_t body_count = moments->info->shape[0];
    triangle *all = ARENA_ARRAY(&job->memory, triangle, body_count);
    TRY(check_memory(job));
    for (size_t k = 0; k < 3 * body_count; k++) {
        all[k / 3].unknowns[k % 3] = -1;
        all[k / 3].held[k % 3] = job->scene_parameters[moments->offset + k];
    }
    for (size_t i = 0; i < problem->unknown_count; i++)
        for (size_t k = 0; k < problem->unknowns[i].entries.count; k++) {
            const field_entry entry = problem->unknowns[i].entries.items[k];
            if (entry.field == moments->field)
                all[entry.index / 3].unknowns[entry.index % 3] = (long)i;
        }
    problem->triangles = all;
    for (size_t b = 0; b < body_count; b++)
        if (all[b].unknowns[0] >= 0 || all[b].unknowns[1] >= 0 || all[b].unknowns[2] >= 0)
            all[problem->triangle_count++] = all[b];

    if (!triangles_restore(problem, problem->values))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "the bounds on body_inertia allow no possible inertia: no moment may "
                         "exceed the sum of the other two");
    for (size_t i = 0; i < problem->unknown_count; i++) {
        unknown *u = &problem->unknowns[i];
        if (fabs(u->start - problem->values[i]) > 1e-6 * fabs(u->start))
            SAY(job, warnings, "%s starts at %g, since %g is no possible inertia", u->name,
                problem->values[i], u->start);
        u->start = problem->values[i];
    }
    return check_memory(job);
}
