#include "src/extension/law.h"

static void ask_at_rest(law_values law, int item, double lambda, double mu, law_question *question)
{
    for (int n = 0; n < law.fields->width; n++)
        question->numbers[n] = law.parameters[law_offset(law.fields, n, item)];
    question->query = (pb_material_query){
        {1, 0, 0, 0, 1, 0, 0, 0, 1}, lambda, mu, question->numbers, law.fields->material->context};
}

void law_ask(const law_group *group, int lane, law_question *question)
{
    ask_at_rest(group->law, group->items[lane], group->lambda[lane], group->mu[lane], question);
    for (int i = 0; i < 9; i++)
        question->query.deformation[i] =
            (double)group->strain->entries[i][lane] + (i % 4 ? 0 : group->shift);
}

void law_stress(const law_group *group, tensor *stress)
{
    for (int lane = 0; lane < LANES; lane++) {
        law_question question;
        double own[9] = {0};
        law_ask(group, lane, &question);
        group->law.fields->material->stress(&question.query, own);
        for (int i = 0; i < 9; i++) stress->entries[i][lane] = (real)own[i];
    }
}

lanes law_energy(const law_group *group)
{
    lanes energy = LANES_ZERO;
    for (int lane = 0; lane < LANES; lane++) {
        law_question question;
        law_ask(group, lane, &question);
        energy[lane] = (real)group->law.fields->material->energy(&question.query);
    }
    return energy;
}

void law_tangent(const law_group *group, int lane, double tangent[9][9])
{
    law_question question;
    double unused[MOST_OWN_NUMBERS] = {0};
    law_ask(group, lane, &question);
    for (int i = 0; i < 9; i++) {
        double stress_bar[9] = {0};
        pb_material_bar bar = {.parameters = unused};
        stress_bar[i] = 1;
        group->law.fields->material->adjoint(&question.query, stress_bar, &bar);
        memcpy(tangent[i], bar.deformation, sizeof bar.deformation);
    }
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < i; j++)
            tangent[i][j] = tangent[j][i] = (tangent[i][j] + tangent[j][i]) / 2;
}

double law_stiffening(law_values law, int item, double lambda, double mu)
{
    if (!law.fields->material->stiffening) return 1;
    law_question question;
    ask_at_rest(law, item, lambda, mu, &question);
    return fmax(1, law.fields->material->stiffening(&question.query));
}
