#include "src/mpm/law.h"

#include "src/math/tensor_products.h"

// Whether a lane's sum is infinite or not a number.
static lane_mask is_not_finite(const tensor *stress)
{
    lanes zero = LANES_ZERO;
    for (int i = 0; i < 9; i++) zero += 0 * stress->entries[i];
    return ~(zero == 0);
}

void law_respond(material_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const law_group group = particle_law_group(batch, k);
        tensor piola;
        law_stress(&group, &piola);
        const tensor product = tensor_times_transposed(&piola, &batch->trial[k]);
        batch->stress[k] = tensor_symmetric_part(&product);
        batch->principal[k].volume_ratio = tensor_determinant(&batch->trial[k]);
        batch->has_failed |= lanes_any(is_not_finite(&piola));
    }
}

// The state has the trial deformations by now.
static pb_status check_particle(const mpm_system *system, int b, int particle,
                                const solver_context *context)
{
    const mpm_body *body = &system->model->bodies[b];
    const double *given = context->values.of[PB_STATE] + body->deformation + 9 * (size_t)particle;
    const double *constants =
        system->constants[b] + (body->row_count > 1 ? CONSTANT_COUNT * (size_t)particle : 0);
    int items[LANES];
    tensor deformation, piola;
    for (int lane = 0; lane < LANES; lane++) items[lane] = particle;
    for (int i = 0; i < 9; i++) deformation.entries[i] = lanes_splat(given[i]);
    law_stress(&(law_group){{&body->law, context->values.of[PB_PARAMETER]},
                            items,
                            &deformation,
                            0,
                            lanes_splat(constants[CONSTANT_LAMBDA]),
                            lanes_splat(constants[CONSTANT_MU])},
               &piola);
    if (!lanes_any(is_not_finite(&piola))) return PB_OK;
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "the material \"%s\" gives no finite stress at particle %d of '%s', where "
                     "det F is %.3g: check the extension, its parameters and the substep",
                     body->law.material->name, particle, body_name(body),
                     (double)tensor_determinant(&deformation)[0]);
}

pb_status refuse_law(const mpm_system *system, const solver_context *context)
{
    for (int b = 0; b < system->model->body_count; b++)
        for (int p = 0; p < system->model->bodies[b].law.item_count; p++)
            TRY(check_particle(system, b, p, context));
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "an extension's material gave a stress that is not finite, and another when "
                     "it was asked again: its results must depend on its query alone");
}
