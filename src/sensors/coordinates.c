#include "src/sensors/coordinates.h"

void coordinate_sensor_read(const sensed_scene *scene, const sensor_description *sensor,
                            double *values)
{
    const rigid_joint *joints = scene->system->model->joints;
    const dynamics *d = &scene->dynamics;
    const int i = sensor->object.index;
    switch (sensor->type) {
    case SENSOR_JOINT_POSITION: *values = d->state.qpos[joints[i].qpos]; break;
    case SENSOR_JOINT_VELOCITY:
    case SENSOR_BALL_VELOCITY:
        numbers_copy(values, d->state.qvel + joints[i].dof, sensor->length);
        break;
    case SENSOR_BALL_QUATERNION:
        wide_store(values, quat_normalize(wide_load(d->state.qpos + joints[i].qpos)));
        break;
    case SENSOR_TENDON_LENGTH: *values = d->tendons[i].length; break;
    case SENSOR_TENDON_VELOCITY: *values = row_dot(d->tendons[i].row, d->state.qvel); break;
    default: *values = scene->time;
    }
}

// The distance to the limit, less the margin.
static double limit_violation(const rigid_system *system, joint_row row, double length)
{
    const row_sources sources =
        joint_row_sources(system->model, &system->parameters, &system->weights, row);
    return joint_row_softness(system->model, row, sources, length).violation;
}

bool find_active_limit(const sensed_scene *scene, sensor_object object, joint_row *row)
{
    const rigid_model *model = scene->system->model;
    const dynamics *d = &scene->dynamics;
    if (!model->options.flags.limit) return false;
    const bool is_joint = object.type == OBJECT_JOINT;
    const bool is_ball = is_joint && model->joints[object.index].type == JOINT_BALL;
    *row = (joint_row){is_joint ? JOINT_LIMIT : TENDON_LIMIT, object.index, is_ball};
    double axis[3];
    const double length = joint_row_linkage(model, *row, d->state.qpos, d->tendons, axis).length;
    for (; row->side < 2; row->side++)
        if (limit_violation(scene->system, *row, length) < 0) return true;
    return false;
}

int find_limit_block(const sensed_scene *scene, joint_row row)
{
    const dynamics *d = &scene->dynamics;
    for (int k = 0; k < d->row_count; k++)
        if (d->rows[k].kind == row.kind && d->rows[k].index == row.index)
            return scene->system->model->equality_block_count + k;
    return -1;
}

void limit_sensor_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    const dynamics *d = &scene->dynamics;
    joint_row row;
    if (!find_active_limit(scene, sensor->object, &row)) return;
    if (sensor->type == SENSOR_LIMIT_FORCE) {
        const int block = find_limit_block(scene, row);
        if (block >= 0) *values = d->solution.forces[block].force[0];
        return;
    }
    double axis[3];
    const linkage x = joint_row_linkage(scene->system->model, row, d->state.qpos, d->tendons, axis);
    *values = sensor->type == SENSOR_LIMIT_DISTANCE ? limit_violation(scene->system, row, x.length)
                                                    : row_sign(row) * row_dot(x.row, d->state.qvel);
}
