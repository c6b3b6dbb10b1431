#include "src/fem/solid/stresses.h"

void solid_read_stresses(solid_batch *batch, solid_source source, int slot, int end)
{
    solid_batch_read(batch, source, slot, end);
    for (int k = 0; k < batch->count; k++) batch->weight[k] = lanes_splat(1);
    solid_rotate(batch);
    solid_respond(batch);
    const int plane = batch->layout->plane;
    for (int k = 0; batch->layout->is_plane_stress && k < batch->count; k++)
        batch->stress[k].at[plane][plane] = LANES_ZERO;
}

void solid_measure(const solid_batch *batch, int k, stress_measures *measures)
{
    const tensor *piola = &batch->stress[k];
    tensor kirchhoff = *piola;
    measures->inverse_volume = lanes_splat(1);
    if (batch->layout->model != ELASTIC_LINEAR) {
        const tensor f = solid_batch_deformation(batch, k);
        const lanes volume = tensor_determinant(&f);
        const tensor product = tensor_times_transposed(piola, &f);
        kirchhoff = tensor_symmetric_part(&product);
        measures->inverse_volume =
            lanes_where(lanes_absolute(volume) > 16 * REAL_EPSILON, 1 / volume);
    }
    const tensor cauchy = tensor_scale(measures->inverse_volume, &kirchhoff);
    measures->of[STRESS_CAUCHY] = cauchy;
    measures->of[STRESS_KIRCHHOFF] = kirchhoff;
    measures->of[STRESS_PIOLA] = *piola;
    measures->deviator = tensor_shift(&cauchy, tensor_trace(&cauchy) * (real)(-1. / 3));
    measures->von_mises =
        lanes_root((real)1.5 * tensor_dot(&measures->deviator, &measures->deviator));
}

typedef struct {
    solid_source source;
    const element_stresses *stresses;
} measurement;

static double measure_chunk(const void *context, int chunk, int first, int end)
{
    (void)chunk;
    const measurement *job = context;
    double *const *fields = job->stresses->of;
    solid_batch batch;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_read_stresses(&batch, job->source, slot, end);
        for (int k = 0; k < batch.count; k++) {
            stress_measures measures;
            solid_measure(&batch, k, &measures);
            const lane_rows elements = solid_batch_elements(&batch, k);
            for (int which = 0; which < STRESS_VON_MISES; which++)
                if (fields[which])
                    lanes_write(fields[which], 9, elements, measures.of[which].entries);
            if (fields[STRESS_VON_MISES])
                lanes_write(fields[STRESS_VON_MISES], 1, elements, &measures.von_mises);
        }
    }
    return 0;
}

void solid_stresses(const void *instance, const element_state *state,
                    const element_stresses *stresses)
{
    const measurement job = {{instance, state}, stresses};
    cell_order_visit(&job.source.instance->layout->order, state->threads, measure_chunk, &job);
}
