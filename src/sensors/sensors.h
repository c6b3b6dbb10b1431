// All of a scene's sensors, read into sensordata.
#ifndef SENSORS_SENSORS_H
#define SENSORS_SENSORS_H

#include "src/sensors/scene.h"

// X(type, stages, reader). The reader `name_read` has the adjoint `name_adjoint`.
// clang-format off
#define SENSOR_READERS(X)                                            \
    X(JOINT_POSITION,        STAGES_NONE,         coordinate_sensor) \
    X(JOINT_VELOCITY,        STAGES_NONE,         coordinate_sensor) \
    X(BALL_QUATERNION,       STAGES_NONE,         coordinate_sensor) \
    X(BALL_VELOCITY,         STAGES_NONE,         coordinate_sensor) \
    X(TENDON_LENGTH,         STAGE_TENDONS,       coordinate_sensor) \
    X(TENDON_VELOCITY,       STAGE_TENDONS,       coordinate_sensor) \
    X(CLOCK,                 STAGES_NONE,         coordinate_sensor) \
    X(ACTUATOR_LENGTH,       STAGE_ACTUATION,     actuator_sensor)   \
    X(ACTUATOR_VELOCITY,     STAGE_ACTUATION,     actuator_sensor)   \
    X(ACTUATOR_FORCE,        STAGE_ACTUATION,     actuator_sensor)   \
    X(JOINT_ACTUATOR_FORCE,  STAGE_ACTUATION,     actuator_sensor)   \
    X(TENDON_ACTUATOR_FORCE, STAGE_ACTUATION,     actuator_sensor)   \
    X(LIMIT_DISTANCE,        STAGE_TENDONS,       limit_sensor)      \
    X(LIMIT_VELOCITY,        STAGE_TENDONS,       limit_sensor)      \
    X(LIMIT_FORCE,           STAGE_SOLVE,         limit_sensor)      \
    X(FRAME_POSITION,        STAGE_POSES,         frame_sensor)      \
    X(FRAME_QUATERNION,      STAGE_QUATERNIONS,   orientation)       \
    X(FRAME_X_AXIS,          STAGE_POSES,         frame_sensor)      \
    X(FRAME_Y_AXIS,          STAGE_POSES,         frame_sensor)      \
    X(FRAME_Z_AXIS,          STAGE_POSES,         frame_sensor)      \
    X(FRAME_VELOCITY,        STAGE_VELOCITIES,    frame_sensor)      \
    X(FRAME_SPIN,            STAGE_VELOCITIES,    frame_sensor)      \
    X(FRAME_ACCELERATION,    STAGE_ACCELERATIONS, frame_sensor)      \
    X(FRAME_SPIN_RATE,       STAGE_ACCELERATIONS, frame_sensor)      \
    X(VELOCIMETER,           STAGE_VELOCITIES,    frame_sensor)      \
    X(GYRO,                  STAGE_VELOCITIES,    frame_sensor)      \
    X(ACCELEROMETER,         STAGE_ACCELERATIONS, frame_sensor)      \
    X(MAGNETOMETER,          STAGE_POSES,         frame_sensor)      \
    X(SUBTREE_CENTER,        STAGE_POSES,         subtree)           \
    X(SUBTREE_VELOCITY,      STAGE_VELOCITIES,    subtree)           \
    X(SUBTREE_MOMENTUM,      STAGE_VELOCITIES,    subtree)           \
    X(POTENTIAL_ENERGY,      STAGE_TENDONS,       potential_energy)  \
    X(KINETIC_ENERGY,        STAGE_VELOCITIES,    kinetic_energy)    \
    X(FORCE,                 STAGE_ALL_LOADS,     load)              \
    X(TORQUE,                STAGE_ALL_LOADS,     load)              \
    X(TOUCH,                 STAGE_CONTACT_LOADS, touch_sensor)      \
    X(CONTACT,               STAGE_NEAR_CONTACTS, contact_sensor)    \
    X(RANGEFINDER,           STAGE_POSES,         rangefinder)       \
    X(INSIDE_SITE,           STAGE_POSES,         proximity)         \
    X(DISTANCE,              STAGE_POSES,         proximity)         \
    X(NORMAL,                STAGE_POSES,         proximity)         \
    X(FROMTO,                STAGE_POSES,         proximity)
// clang-format on

// With the `sensor` flag off, sensordata stays zero.
static inline bool sensors_are_on(const observed_solver *rigid)
{
    return ((const rigid_system *)rigid->instance)->model->options.flags.sensor;
}

stages sensor_stages(sensor_type type);
stages sensors_stages(const sensors_description *sensors);

// What each entry's magnitude is clamped to, or 0. Some sensors use the cutoff as a reach instead,
// or not at all.
static inline double sensor_bound(const sensor_description *sensor)
{
    const sensor_type type = sensor->type;
    const bool is_clamped =
        type != SENSOR_CONTACT && type != SENSOR_NORMAL && type != SENSOR_FROMTO;
    return is_clamped ? sensor->cutoff : 0;
}

// Before the clamp.
sensor_reader sensor_read;

// Returns false if there is no memory.
bool sensors_read(const sensors_description *sensors, const sensed_scene *scene,
                  double *sensordata);

#endif
