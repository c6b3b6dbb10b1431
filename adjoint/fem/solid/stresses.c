#include "adjoint/fem/solid/stresses.h"

#include "adjoint/fem/solid/material.h"
#include "src/fem/solid/stresses.h"

typedef struct {
    solid_return to;
    const element_stresses *stresses_bar;
} measurement_bar;

// Zero in the padding, and for a measure that has no cotangent.
static void read_cotangents(const solid_batch *batch, int k, const element_stresses *stresses_bar,
                            stress_measures *bar)
{
    *bar = (stress_measures){.von_mises = LANES_ZERO};
    const lane_rows elements = solid_batch_elements(batch, k);
    const lane_mask is_real = batch->extent[k] > 0;
    for (int which = 0; which < STRESS_VON_MISES; which++) {
        if (!stresses_bar->of[which]) continue;
        lanes *entries = bar->of[which].entries;
        lanes_read(stresses_bar->of[which], 9, elements, entries);
        for (int i = 0; i < 9; i++) entries[i] = lanes_where(is_real, entries[i]);
    }
    if (!stresses_bar->of[STRESS_VON_MISES]) return;
    lanes_read(stresses_bar->of[STRESS_VON_MISES], 1, elements, &bar->von_mises);
    bar->von_mises = lanes_where(is_real, bar->von_mises);
}

// Sets the cotangent of P, and what that of F gets besides. Von Mises' stress has a kink at zero,
// where it gives none.
static void measure_adjoint(const solid_batch *batch, int k, const stress_measures *bar,
                            tensor *piola_bar, tensor *f_bar)
{
    stress_measures measures;
    solid_measure(batch, k, &measures);
    tensor cauchy_bar = bar->of[STRESS_CAUCHY], kirchhoff_bar = bar->of[STRESS_KIRCHHOFF];
    tensor_accumulate(&cauchy_bar,
                      (real)1.5 * bar->von_mises * lanes_inverse_or_zero(measures.von_mises),
                      &measures.deviator);
    tensor_accumulate(&kirchhoff_bar, measures.inverse_volume, &cauchy_bar);
    *piola_bar = bar->of[STRESS_PIOLA];
    *f_bar = TENSOR_ZERO;
    const tensor f = solid_batch_deformation(batch, k);
    if (batch->layout->model == ELASTIC_LINEAR)
        tensor_accumulate(piola_bar, lanes_splat(1), &kirchhoff_bar);
    else {
        const tensor product_bar = tensor_symmetric_part(&kirchhoff_bar);
        const tensor cofactors = tensor_cofactors(&f);
        tensor_add_product(piola_bar, &product_bar, &f);
        tensor_add_product(f_bar, &product_bar, &batch->stress[k]);
        tensor_accumulate(
            f_bar, -measures.inverse_volume * tensor_dot(&cauchy_bar, &measures.of[STRESS_CAUCHY]),
            &cofactors);
    }
    const int plane = batch->layout->plane;
    if (batch->layout->is_plane_stress) piola_bar->at[plane][plane] = LANES_ZERO;
}

static double measure_chunk_adjoint(const void *context, int chunk, int first, int end)
{
    const measurement_bar *job = context;
    solid_batch batch;
    solid_batch_bar bar;
    bar.law_rows = job->to.pass->law_rows;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_read_stresses(&batch, job->to.source, slot, end);
        const int count = batch.count;
        tensor direct[SOLID_BATCH];
        for (int k = 0; k < count; k++) {
            stress_measures measures_bar;
            read_cotangents(&batch, k, job->stresses_bar, &measures_bar);
            measure_adjoint(&batch, k, &measures_bar, &bar.stress[k], &direct[k]);
        }
        solid_respond_adjoint(&batch, true, &bar);
        for (int k = 0; k < count; k++)
            tensor_accumulate(&bar.displacement[k], lanes_splat(1), &direct[k]);
        solid_batch_return(&job->to, OF_STRESSES, chunk, &batch, &bar);
    }
    return 0;
}

void solid_stresses_adjoint(void *made, const element_state *state,
                            const element_stresses *stresses_bar, const element_state_bar *bar)
{
    solid_pass *pass = made;
    const measurement_bar job = {{pass, {pass->instance, state}, bar}, stresses_bar};
    solid_return_all(&job.to, measure_chunk_adjoint, &job);
}
