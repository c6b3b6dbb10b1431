#include "adjoint/mpm/law.h"

#include "adjoint/extension/law.h"
#include "src/math/tensor_products.h"
#include "src/mpm/law.h"

void law_respond_adjoint(const material_batch *batch, const lanes *volume_bar,
                         material_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const law_group group = particle_law_group(batch, k);
        const tensor *f = &batch->trial[k], cofactors = tensor_cofactors(f);
        const tensor piola_bar = tensor_times(&bar->stress[k], f);
        law_group_bar own = {bar->law_rows, bar->particle_count - LANES * k,
                             .weights = lanes_splat(1)};
        tensor piola, *f_bar = &bar->state[k].deformation;
        law_stress(&group, &piola);
        law_stress_adjoint(&group, &piola_bar, &own);
        tensor_accumulate(f_bar, lanes_splat(1), &own.deformation);
        tensor_add_product(f_bar, &bar->stress[k], &piola);
        tensor_accumulate(f_bar, volume_bar[k], &cofactors);
        bar->constants[k].of[CONSTANT_LAMBDA] += own.lambda;
        bar->constants[k].of[CONSTANT_MU] += own.mu;
    }
}
