#include "src/sensors/actuators.h"

void actuator_sensor_read(const sensed_scene *scene, const sensor_description *sensor,
                          double *values)
{
    const rigid_system *system = scene->system;
    const rigid_model *model = system->model;
    const dynamics *d = &scene->dynamics;
    const int i = sensor->object.index;
    switch (sensor->type) {
    case SENSOR_ACTUATOR_LENGTH: *values = d->transmissions[i].length; break;
    case SENSOR_ACTUATOR_VELOCITY: // zero without actuation, as in MuJoCo
        if (actuation_is_on(model)) *values = row_dot(d->transmissions[i].row, d->state.qvel);
        break;
    case SENSOR_ACTUATOR_FORCE: *values = actuator_force(system, &d->actuators, i); break;
    case SENSOR_JOINT_ACTUATOR_FORCE:
        *values = joint_actuator_force(system, &d->actuators, model->joints[i].dof);
        break;
    default:
        for (int a = 0; a < model->scene->actuator_count; a++)
            if (actuator_pulls_tendon(model, a, i))
                *values += actuator_force(system, &d->actuators, a);
    }
}
