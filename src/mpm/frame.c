#include "src/mpm/frame.h"

static void read_activations(const mpm_body *body, const double *inputs, const int *index,
                             lanes *activation)
{
    real values[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const int group = body->description->groups[index[lane]];
        values[lane] = group < 0 ? 0 : (real)inputs[body->activation + group];
    }
    memcpy(activation, values, sizeof values);
}

// Groups share the first one's constants where they can.
static bool batch_fill(const substep_view *view, const segment *s, particle_batch *batch)
{
    const mpm_body *body = batch->body;
    const int remaining = s->first_slot + s->count - batch->first_slot;
    if (remaining <= 0) return false;
    batch->count = batch_share(remaining);
    batch->material.particles = batch->particles = view->frame->bins.particles + batch->first_slot;
    batch->material.count = groups_of(batch->count);
    for (int k = 0; body->row_count > 1 && k < batch->material.count; k++)
        lanes_read(view->system->constants[s->body], CONSTANT_COUNT,
                   lane_rows_at(batch->particles + LANES * k), batch->constants[k].of);
    for (int k = 0; body->material == MATERIAL_MUSCLE && k < batch->material.count; k++)
        read_activations(body, view->values.of[PB_INPUT], batch->particles + LANES * k,
                         &batch->constants[k].activation);
    return true;
}

bool batch_begin(const substep_view *view, const segment *s, particle_batch *batch)
{
    const mpm_body *body = batch->body = &view->system->model->bodies[s->body];
    const bool is_shared = body->row_count == 1 && body->material != MATERIAL_MUSCLE;
    batch->first_slot = s->first_slot;
    batch->material.material = body->material;
    batch->material.substep = view->substep;
    batch->material.law =
        (law_values){body->law.material ? &body->law : NULL, view->values.of[PB_PARAMETER]};
    batch->material.has_failed = false;
    for (int k = 0; k < BATCH; k++)
        batch->material.constants[k] = &batch->constants[is_shared ? 0 : k];
    for (int k = 0; body->row_count == 1 && k < (is_shared ? 1 : BATCH); k++)
        for (int c = 0; c < CONSTANT_COUNT; c++)
            batch->constants[k].of[c] = lanes_splat(view->system->constants[s->body][c]);
    return batch_fill(view, s, batch);
}

bool batch_next(const substep_view *view, const segment *s, particle_batch *batch)
{
    batch->first_slot += BATCH_LANES;
    return batch_fill(view, s, batch);
}

bool frame_make_record(mpm_frame *frame, arena *memory)
{
    const size_t count = ((size_t)frame->bins.slot_count + LOOKAHEAD) / LANES;
    frame->next_velocities = ARENA_ARRAY(memory, lanes, STACKS * count);
    if (frame->next_velocities) frame->groups = ARENA_ARRAY(memory, particle_group, count);
    return frame->groups;
}

void frame_recall(const mpm_model *model, const mpm_frame *frame, double *state)
{
    const particle_bins *bins = &frame->bins;
    for (const segment *s = bins->segments;
         frame->groups && s < bins->segments + bins->segment_count; s++) {
        const body_rows rows = body_rows_in(&model->bodies[s->body], state);
        for (int slot = s->first_slot; slot < s->first_slot + s->count; slot += LANES) {
            const particle_group *group = &frame->groups[slot / LANES];
            const lane_rows index = lane_rows_at(bins->particles + slot);
            exact_lanes_write(rows.position, 3, index, group->position);
            lanes_write(rows.velocity, 3, index, group->velocity.at);
            lanes_write(rows.rate, 9, index, group->strain.rate.entries);
            strain_write(&rows, index, &group->strain.deformation, &group->strain.memory);
        }
    }
}
