#include <string.h>

#include "tests/memory/scenarios.h"

enum { STEPS = 2 };

static void digest_model(attempt *a, const pb_model *model)
{
    const pb_field_info *info;
    for (pb_field f = 0; (info = pb_model_field_info(model, f)); f++) {
        digest_bytes(a, info->name, strlen(info->name));
        for (size_t i = 0; info->labels && i < info->shape[0]; i++)
            digest_bytes(a, info->labels[i], strlen(info->labels[i]));
        if (info->role == PB_OUTPUT) continue;
        PERSIST(pb_model_get(model, NULL, f, a->row, info->length, &a->error) == PB_OK);
        digest_numbers(a, a->row, info->length);
    }
    const char *warning;
    for (int i = 0; (warning = pb_model_warning(model, i)); i++)
        digest_bytes(a, warning, strlen(warning));
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(model, i)); i++)
        digest_bytes(a, mesh->cells, sizeof(int) * mesh->cell_count * mesh->cell_width);
}

void load_scene_file(attempt *a)
{
    pb_model *model = pb_model_load(a->path, NULL, &a->error);
    if (is_abandoned(a, model)) return;
    digest_model(a, model);
    pb_model_free(model);
}

void copy_model(attempt *a)
{
    size_t length = 0;
    void *bytes;
    pb_model *unpacked, *reloaded;
    PERSIST(bytes = pb_model_pack(a->model, &length, &a->error));
    PERSIST(unpacked = pb_model_unpack(bytes, length, NULL, 0, &a->error));
    PERSIST(reloaded = pb_model_reload(unpacked, &(pb_override){"timestep", "1e-3"}, 1, &a->error));
    digest_model(a, reloaded);
    const pb_values gravity = {pb_model_field(a->model, "gravity", NULL), (double[]){0, 1, 2}, 3};
    PERSIST(pb_model_save(reloaded, "saved.xml", &gravity, 1, &a->error) == PB_OK);
    pb_model_free(reloaded);
    pb_model_free(unpacked);
    pb_pack_free(bytes);
}

// A failure on the way back may spoil the pass, which the next call must then say.
#define PERSIST_OR_RESTART(call)                                   \
    for (pb_status status; (status = (call)) != PB_OK;) {          \
        if (status == PB_ERROR_ORDER && a->failures) return false; \
        (void)has_failed(a, true);                                 \
    }

// The loss is half the sum of the squares of the states and outputs.
static bool go_back(attempt *a, pb_sim *sim, pb_tape *tape)
{
    const pb_field_info *info;
    for (pb_field f = 0; (info = pb_model_field_info(a->model, f)); f++) {
        if (info->role != PB_STATE && info->role != PB_OUTPUT) continue;
        PERSIST(pb_get(sim, f, a->row, info->length, &a->error) == PB_OK);
        digest_numbers(a, a->row, info->length);
        PERSIST_OR_RESTART(pb_grad_add(tape, f, a->row, info->length, &a->error));
    }
    for (int step = 0; step < STEPS; step++) PERSIST_OR_RESTART(pb_step_back(tape, &a->error));
    for (pb_field f = 0; (info = pb_model_field_info(a->model, f)); f++) {
        if (info->role == PB_OUTPUT) continue;
        PERSIST_OR_RESTART(pb_grad_get(tape, f, a->row, info->length, &a->error));
        digest_numbers(a, a->row, info->length);
    }
    return true;
}

void step_both_ways(attempt *a)
{
    const pb_sim_options alone = {.size = sizeof alone, .threads = 1};
    const pb_tape_options narrow = {.size = sizeof narrow, .window = pb_model_substeps(a->model)};
    pb_sim *sim;
    pb_tape *tape;
    PERSIST(sim = pb_sim_new(a->model, &alone, &a->error));
    PERSIST(tape = pb_tape_new(sim, &narrow, &a->error));
    for (int step = 0; step < STEPS; step++) PERSIST(pb_step(sim, &a->error) == PB_OK);
    if (!go_back(a, sim, tape)) {
        a->digest = 0;
        pb_tape_rewind(tape);
        (void)go_back(a, sim, tape);
    }
    pb_tape_free(tape);
    pb_sim_free(sim);
}

void roll_batch(attempt *a)
{
    enum { ENVS = 2 };
    const pb_field qpos = pb_model_field(a->model, "qpos", NULL);
    const size_t length = ENVS * (STEPS + 1) * pb_model_field_info(a->model, qpos)->length;
    double gravities[3 * ENVS] = {0, 0, -9, 1, 0, -3}, gravities_bar[3 * ENVS];
    const pb_values gravity = {pb_model_field(a->model, "gravity", NULL), gravities, 3L * ENVS};
    const pb_tape_options tape = {.size = sizeof tape, .window = 1};
    const pb_rollout_options options = {.size = sizeof options,
                                        .steps = STEPS,
                                        .envs = ENVS,
                                        .threads = ENVS,
                                        .values = &gravity,
                                        .value_count = 1,
                                        .observe = &(pb_buffer){qpos, a->row, length},
                                        .observe_count = 1,
                                        .tape = &tape};
    const pb_buffer gradient = {gravity.field, gravities_bar, gravity.length};
    pb_batch *batch;
    PERSIST(batch = pb_batch_new(a->model, &a->error));
    PERSIST(pb_rollout(batch, &options, &a->error) == PB_OK);
    PERSIST(pb_rollout_back(batch, &(pb_values){qpos, a->row, length}, 1, &gradient, 1,
                            &a->error) == PB_OK);
    digest_numbers(a, a->row, length);
    digest_numbers(a, gravities_bar, gravity.length);
    pb_batch_free(batch);
}

static size_t length_of(const pb_model *model, const char *field)
{
    return pb_model_field_info(model, pb_model_field(model, field, NULL))->length;
}

void find_jacobians(attempt *a)
{
    const size_t tangent = 2 * length_of(a->model, "qvel") + length_of(a->model, "act");
    const size_t squared = tangent * tangent, mixed = 3 * length_of(a->model, "sensordata");
    const pb_jacobian matrices[] = {{PB_TANGENT, PB_TANGENT, a->row, squared},
                                    {pb_model_field(a->model, "sensordata", NULL),
                                     pb_model_field(a->model, "gravity", NULL), a->row + squared,
                                     mixed}};
    const pb_sim_options alone = {.size = sizeof alone, .threads = 1};
    pb_sim *sim;
    PERSIST(sim = pb_sim_new(a->model, &alone, &a->error));
    PERSIST(pb_step_jacobians(sim, matrices, 2, NULL, &a->error) == PB_OK);
    digest_numbers(a, a->row, squared + mixed);
    pb_sim_free(sim);
}
