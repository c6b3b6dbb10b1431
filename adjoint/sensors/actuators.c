#include "adjoint/sensors/actuators.h"

#include "src/sensors/actuators.h"

void actuator_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                             const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const rigid_model *model = scene->system->model;
    const dynamics *d = &scene->dynamics;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    const int i = sensor->object.index;
    switch (sensor->type) {
    case SENSOR_ACTUATOR_LENGTH: d_bar->transmissions[i].length += *values_bar; break;
    case SENSOR_ACTUATOR_VELOCITY:
        if (actuation_is_on(model))
            row_dot_adjoint(d->transmissions[i].row, d->state.qvel, *values_bar,
                            d_bar->transmissions[i].row, d_bar->state.qvel);
        break;
    case SENSOR_ACTUATOR_FORCE: d_bar->actuators.forces[i] += *values_bar; break;
    case SENSOR_JOINT_ACTUATOR_FORCE:
        d_bar->actuators.joint_forces[model->joints[i].dof] += *values_bar;
        break;
    default:
        for (int a = 0; a < model->scene->actuator_count; a++)
            if (actuator_pulls_tendon(model, a, i)) d_bar->actuators.forces[a] += *values_bar;
    }
}
