#include "adjoint/sensors/coordinates.h"

#include "adjoint/rigid/joint_rows.h"
#include "src/sensors/coordinates.h"

void coordinate_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                               const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const rigid_joint *joints = scene->system->model->joints;
    const dynamics *d = &scene->dynamics;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    const int i = sensor->object.index;
    switch (sensor->type) {
    case SENSOR_JOINT_POSITION: d_bar->state.qpos[joints[i].qpos] += *values_bar; break;
    case SENSOR_JOINT_VELOCITY:
    case SENSOR_BALL_VELOCITY:
        for (int k = 0; k < sensor->length; k++)
            d_bar->state.qvel[joints[i].dof + k] += values_bar[k];
        break;
    case SENSOR_BALL_QUATERNION:
        quat_add_to(
            d_bar->state.qpos + joints[i].qpos,
            normalize_adjoint(wide_load(d->state.qpos + joints[i].qpos), wide_load(values_bar)));
        break;
    case SENSOR_TENDON_LENGTH: d_bar->tendons[i].length += *values_bar; break;
    case SENSOR_TENDON_VELOCITY:
        row_dot_adjoint(d->tendons[i].row, d->state.qvel, *values_bar, d_bar->tendons[i].row,
                        d_bar->state.qvel);
        break;
    default: break; // time depends on no field
    }
}

void limit_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                          const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const rigid_system *system = scene->system;
    const rigid_model *model = system->model;
    const dynamics *d = &scene->dynamics;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    joint_row row;
    if (!find_active_limit(scene, sensor->object, &row)) return;
    if (sensor->type == SENSOR_LIMIT_FORCE) {
        const int block = find_limit_block(scene, row);
        if (block >= 0) d_bar->forces[block][0] += *values_bar;
        return;
    }
    const double signed_bar = row_sign(row) * *values_bar;
    double length_bar = 0, axis[3], axis_bar[3] = {0};
    if (sensor->type == SENSOR_LIMIT_DISTANCE) {
        const row_sources sources =
            joint_row_sources(model, &system->parameters, &system->weights, row);
        const row_sources sources_bar =
            joint_row_sources(model, &d_bar->system->parameters, &d_bar->system->weights, row);
        *sources_bar.margin -= *values_bar;
        sources_bar.range[joint_row_bound(model, row, sources.range)] -= signed_bar;
        length_bar = signed_bar;
    } else {
        const linkage x = joint_row_linkage(model, row, d->state.qpos, d->tendons, axis);
        row_dot_adjoint(x.row, d->state.qvel, signed_bar,
                        row_is_on_tendon(row) ? d_bar->tendons[row.index].row : axis_bar,
                        d_bar->state.qvel);
    }
    joint_row_linkage_adjoint(model, row, d->state.qpos, length_bar, vec3_load(axis_bar),
                              d_bar->state.qpos, d_bar->tendons);
}
