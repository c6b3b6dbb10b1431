#include "src/jobs/report/moment.h"

#include <float.h>

#include "src/io/trajectory.h"
#include "src/mpm/particles.h"

pb_status moment_set(const pb_model *model, moment now, bool with_all, pb_error *error)
{
    for (size_t i = 0; now.motion && i < now.motion->value_count; i++) {
        const pb_values *given = &now.motion->values[i];
        const pb_field_info *info = pb_model_field_info(model, given->field);
        if (info->role == PB_OUTPUT || !given->length) continue;
        if (info->role == PB_STATE && field_is_bulk(info)) continue; // it is read where it lies
        if (info->role == PB_PARAMETER && given->length == info->length && !with_all) continue;
        TRY(pb_set(now.sim, given->field, motion_row(given, info->length, now.row), info->length,
                   error));
    }
    return PB_OK;
}

// What the motion gives is taken as it is, outputs too.
static pb_status read_field(const pb_model *model, moment now, pb_field field, arena *memory,
                            const double **values, pb_error *error)
{
    const size_t length = pb_model_field_info(model, field)->length;
    const pb_values *given = now.motion ? motion_values(now.motion, field) : NULL;
    if (given) {
        *values = motion_row(given, length, now.row);
        return PB_OK;
    }
    double *room = ARENA_ARRAY(memory, double, length);
    *values = room;
    return room ? pb_get(now.sim, field, room, length, error) : error_no_memory(error);
}

pb_status moment_poses(const scenery *all, moment now, arena *memory, pose **poses, pb_error *error)
{
    *poses = ARENA_ARRAY(memory, pose, all->frame_count);
    if (!*poses) return error_no_memory(error);
    size_t frame = 0;
    for (const frame_run *run = all->runs; run < all->runs + all->run_count; run++) {
        const double *positions, *orientations;
        TRY(read_field(all->model, now, run->position, memory, &positions, error));
        TRY(read_field(all->model, now, run->orientation, memory, &orientations, error));
        for (size_t i = 0; i < run->count; i++, frame++) {
            const pose own = pose_load(positions + 3 * i, orientations + 4 * i);
            const double norm = sqrt(wide_sum(own.orientation * own.orientation));
            if (!(vec3_norm(own.position) < FLT_MAX && norm > 0 && norm < FLT_MAX))
                return error_set(error, PB_ERROR_ARGUMENT, "%s has no finite pose",
                                 all->frames[frame].name);
            (*poses)[frame] = (pose){own.position, own.orientation / norm};
        }
    }
    return PB_OK;
}

const char *moment_lack(const scenery *all, const pb_motion *motion, size_t index)
{
    for (size_t i = 0; motion && i < all->cloud_count + all->run_count; i++) {
        const pb_field field = i < all->cloud_count ? all->clouds[i].fields[CLOUD_POS]
                                                    : all->runs[i - all->cloud_count].position;
        const pb_field_info *info = pb_model_field_info(all->model, field);
        if (info->role == PB_STATE && !motion_values(motion, field) && index-- == 0)
            return info->name;
    }
    return NULL;
}

bool cloud_is_known(const cloud *of, const pb_motion *motion, cloud_field field)
{
    if (of->fields[field] < 0) return false;
    // Inputs and parameters that a motion leaves out are the file's.
    return !motion || !of->body || field == CLOUD_ACTIVATION ||
           motion_values(motion, of->fields[field]);
}

static void find_neighbour(const pb_model *model, moment now, cloud_state *state)
{
    const size_t row = now.row ? now.row - 1 : now.motion->row_count > 1;
    state->lapse = motion_time(model, now.motion, row) - now.time;
    if (state->lapse != 0)
        state->neighbour = motion_row(motion_values(now.motion, state->of->fields[CLOUD_POS]),
                                      3 * state->of->count, row);
}

pb_status moment_cloud(const scenery *all, const cloud *of, moment now, arena *memory,
                       cloud_state *state, pb_error *error)
{
    *state = (cloud_state){.of = of};
    if (!cloud_is_known(of, now.motion, CLOUD_POS)) return PB_OK;
    for (int i = 0; i < CLOUD_FIELD_COUNT; i++)
        if (cloud_is_known(of, now.motion, i))
            TRY(read_field(all->model, now, of->fields[i], memory, &state->fields[i], error));
    const double *released = state->fields[CLOUD_RELEASED];
    state->count = of->body ? (size_t)particles_released(of->body, now.time) : of->count;
    if (released && *released >= 0 && *released <= (double)of->count)
        state->count = (size_t)*released;
    if (of->body && !state->fields[CLOUD_VEL] && now.motion) find_neighbour(all->model, now, state);
    for (size_t i = 0; i < 3 * of->count; i++)
        if (!(fabs(state->fields[CLOUD_POS][i]) < FLT_MAX))
            return error_set(error, PB_ERROR_ARGUMENT, "particle %zu of %s has no finite position",
                             i / 3, of->name);
    return PB_OK;
}

vec3 cloud_velocity(const cloud_state *state, size_t p)
{
    if (state->fields[CLOUD_VEL]) return vec3_load(state->fields[CLOUD_VEL] + 3 * p);
    if (!state->neighbour) return VEC3_ZERO;
    return (vec3_load(state->neighbour + 3 * p) - cloud_position(state, p)) / state->lapse;
}

double cloud_number(const cloud_state *state, cloud_field field, size_t p)
{
    if (field == CLOUD_J && state->fields[CLOUD_F]) {
        const double *F = state->fields[CLOUD_F] + 9 * p;
        return vec3_dot(vec3_load(F), vec3_cross(vec3_load(F + 3), vec3_load(F + 6)));
    }
    if (!state->fields[field]) return field == CLOUD_J || field == CLOUD_JP;
    if (field != CLOUD_ACTIVATION) return state->fields[field][p];
    const int group = state->of->body->groups[p];
    return group < 0 ? 0 : state->fields[field][group];
}
