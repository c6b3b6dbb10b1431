#include "adjoint/extension/law.h"

// Of the stress, or without its cotangent of the energy.
static void lane_adjoint(const law_group *group, int lane, const tensor *stress_bar,
                         law_group_bar *bar)
{
    const law_fields *fields = group->law.fields;
    law_question question;
    double numbers_bar[MOST_OWN_NUMBERS];
    memset(numbers_bar, 0, sizeof *numbers_bar * (size_t)fields->width);
    pb_material_bar own = {.parameters = numbers_bar};
    law_ask(group, lane, &question);
    if (stress_bar) {
        double given[9];
        for (int i = 0; i < 9; i++) given[i] = stress_bar->entries[i][lane];
        fields->material->adjoint(&question.query, given, &own);
    } else {
        fields->material->energy_adjoint(&question.query, 1, &own);
    }
    for (int i = 0; i < 9; i++) bar->deformation.entries[i][lane] = (real)own.deformation[i];
    bar->lambda[lane] = (real)own.lambda;
    bar->mu[lane] = (real)own.mu;
    if (lane >= bar->count) return;
    double *row = bar->rows + (size_t)fields->width * (size_t)group->items[lane];
    for (int n = 0; n < fields->width; n++) row[n] += bar->weights[lane] * numbers_bar[n];
}

void law_stress_adjoint(const law_group *group, const tensor *stress_bar, law_group_bar *bar)
{
    for (int lane = 0; lane < LANES; lane++) lane_adjoint(group, lane, stress_bar, bar);
}

void law_energy_adjoint(const law_group *group, law_group_bar *bar)
{
    for (int lane = 0; lane < LANES; lane++) lane_adjoint(group, lane, NULL, bar);
}
