#include "adjoint/rigid/coupling_rows.h"

#include "adjoint/rigid/softness.h"
#include "src/rigid/anchor_rows.h"
#include "src/rigid/coupling_rows.h"

// Adds to the coefficients' cotangents, for p(y) and p'(y).
static void polynomial_adjoint(double y, double value_bar, double slope_bar,
                               double *coefficients_bar)
{
    double power = 1, lower_power = 0;
    for (int n = 0; n <= COUPLING_DEGREE; n++) {
        coefficients_bar[n] += value_bar * power + slope_bar * n * lower_power;
        lower_power = power;
        power *= y;
    }
}

void coupling_row_adjoint(const rigid_system *system, const rigid_state *state,
                          const linkage *tendons, int e, solved_rows solved,
                          const row_motions *motions, const rigid_state *state_bar,
                          linkage_bar *tendons_bar, const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p_bar = &system_bar->parameters;
    const equality_description *equality = &model->scene->equalities[e];
    const coupling c = coupling_of(system, state->qpos, tendons, e);
    const double least_time = least_time_constant(model),
                 damping = softness_damping(c.given, least_time);
    const double *u = motions->u.rates, *a = motions->acceleration.rates, *v = state->qvel;
    const sparse_row first = c.sides[0].row, second = c.sides[1].row;

    const double force = solved.forces->force[0], weight = solved.forces->stiffness[0];
    const double force_bar =
        row_dot(first, u) - c.slope * row_dot(second, u) + direct_force_bar(solved, 0)[0];
    const double y_bar = -weight * force_bar;
    const row_law law_bar = {.weight = force_bar * force / weight,
                             .damping = y_bar * (row_dot(first, v) - c.slope * row_dot(second, v)),
                             .spring = y_bar};
    softness given_bar = {p_bar->eq_solref + 2 * e, p_bar->eq_solimp + 5 * e, 0, 0};
    softness_law_adjoint(c.given, least_time, law_bar, &given_bar);
    const double slope_bar =
        -force * row_dot(second, u) - y_bar * (row_dot(second, a) + damping * row_dot(second, v));
    polynomial_adjoint(c.y, -given_bar.violation, slope_bar, p_bar->eq_data + EQUALITY_WIDTH * e);

    for (int side = 0; side < c.side_count; side++) {
        const int i = equality->objects[side];
        const double scale = side ? -c.slope : 1;
        const double length_bar = scale * given_bar.violation + (side ? slope_bar * c.bend : 0);
        const coupled_sources sources_bar =
            coupling_sources(model, p_bar, &system_bar->weights, e, side);
        *sources_bar.reference -= length_bar;
        *sources_bar.inverse_weight += given_bar.inverse_weight;
        row_accumulate(state_bar->qvel, scale * y_bar * damping, c.sides[side].row);
        if (equality->type == EQUALITY_JOINT) {
            state_bar->qpos[model->joints[i].qpos] += length_bar;
            continue;
        }
        tendons_bar[i].length += length_bar;
        row_values_adjoint(c.sides[side].row, scale * force, u, tendons_bar[i].row);
        row_values_adjoint(c.sides[side].row, scale * y_bar, a, tendons_bar[i].row);
        row_values_adjoint(c.sides[side].row, scale * y_bar * damping, v, tendons_bar[i].row);
    }
}
