#include "adjoint/fem/solid/law.h"

#include "adjoint/extension/law.h"
#include "src/fem/solid/law.h"

static law_group_bar group_bar(const solid_batch *batch, int k, const solid_batch_bar *bar)
{
    return (law_group_bar){bar->law_rows, batch->layout->order.count - batch->slot - LANES * k,
                           .weights = batch->weight[k]};
}

static void return_moduli(const law_group *group, const law_group_bar *own, lanes weight_bar, int k,
                          solid_batch_bar *bar)
{
    bar->mu[k] = own->mu, bar->lambda[k] = own->lambda;
    bar->other_weight[k] = weight_bar - group->mu * own->mu - group->lambda * own->lambda;
}

void solid_law_respond_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const law_group group = element_law_group(batch, k);
        law_group_bar own = group_bar(batch, k, bar);
        law_stress_adjoint(&group, &bar->stress[k], &own);
        bar->displacement[k] = tensor_scale(batch->weight[k], &own.deformation);
        if (!wants_moduli) continue;
        tensor piola;
        law_stress(&group, &piola);
        return_moduli(&group, &own, tensor_dot(&piola, &bar->stress[k]), k, bar);
    }
}

void solid_law_potential_adjoint(const solid_batch *batch, solid_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const law_group group = element_law_group(batch, k);
        law_group_bar own = group_bar(batch, k, bar);
        law_energy_adjoint(&group, &own);
        return_moduli(&group, &own, law_energy(&group), k, bar);
    }
}
