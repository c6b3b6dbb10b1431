// The children of <sensor>: what each measures, and the attributes that say of what.
#ifndef IO_MJCF_SENSOR_KINDS_H
#define IO_MJCF_SENSOR_KINDS_H

#include "src/sensors/description.h"

typedef enum {
    OF_SCENE,
    OF_SITE,
    OF_BODY,
    OF_SCALAR_JOINT,
    OF_BALL_JOINT,
    OF_LIMITED_JOINT,
    OF_TENDON,
    OF_LIMITED_TENDON,
    OF_ACTUATOR,
    OF_FRAME,
    OF_RELATIVE_FRAME,
    OF_FRAME_AND_SITE,
    OF_TWO_SHAPES,
    OF_CONTACTS,
    OF_RAY,
    OF_USER,
    OF_CAMERA,
    OF_UNKNOWN_LENGTH
} sensor_subject;

// X(tag, type, subject, length). The length is 0 where attributes give it.
// clang-format off
#define SENSOR_KINDS(X)                                            \
    X(jointpos,          JOINT_POSITION,        SCALAR_JOINT,   1) \
    X(jointvel,          JOINT_VELOCITY,        SCALAR_JOINT,   1) \
    X(ballquat,          BALL_QUATERNION,       BALL_JOINT,     4) \
    X(ballangvel,        BALL_VELOCITY,         BALL_JOINT,     3) \
    X(tendonpos,         TENDON_LENGTH,         TENDON,         1) \
    X(tendonvel,         TENDON_VELOCITY,       TENDON,         1) \
    X(clock,             CLOCK,                 SCENE,          1) \
    X(actuatorpos,       ACTUATOR_LENGTH,       ACTUATOR,       1) \
    X(actuatorvel,       ACTUATOR_VELOCITY,     ACTUATOR,       1) \
    X(actuatorfrc,       ACTUATOR_FORCE,        ACTUATOR,       1) \
    X(jointactuatorfrc,  JOINT_ACTUATOR_FORCE,  SCALAR_JOINT,   1) \
    X(tendonactuatorfrc, TENDON_ACTUATOR_FORCE, TENDON,         1) \
    X(jointlimitpos,     LIMIT_DISTANCE,        LIMITED_JOINT,  1) \
    X(jointlimitvel,     LIMIT_VELOCITY,        LIMITED_JOINT,  1) \
    X(jointlimitfrc,     LIMIT_FORCE,           LIMITED_JOINT,  1) \
    X(tendonlimitpos,    LIMIT_DISTANCE,        LIMITED_TENDON, 1) \
    X(tendonlimitvel,    LIMIT_VELOCITY,        LIMITED_TENDON, 1) \
    X(tendonlimitfrc,    LIMIT_FORCE,           LIMITED_TENDON, 1) \
    X(framepos,          FRAME_POSITION,        RELATIVE_FRAME, 3) \
    X(framequat,         FRAME_QUATERNION,      RELATIVE_FRAME, 4) \
    X(framexaxis,        FRAME_X_AXIS,          RELATIVE_FRAME, 3) \
    X(frameyaxis,        FRAME_Y_AXIS,          RELATIVE_FRAME, 3) \
    X(framezaxis,        FRAME_Z_AXIS,          RELATIVE_FRAME, 3) \
    X(framelinvel,       FRAME_VELOCITY,        RELATIVE_FRAME, 3) \
    X(frameangvel,       FRAME_SPIN,            RELATIVE_FRAME, 3) \
    X(framelinacc,       FRAME_ACCELERATION,    FRAME,          3) \
    X(frameangacc,       FRAME_SPIN_RATE,       FRAME,          3) \
    X(velocimeter,       VELOCIMETER,           SITE,           3) \
    X(gyro,              GYRO,                  SITE,           3) \
    X(accelerometer,     ACCELEROMETER,         SITE,           3) \
    X(magnetometer,      MAGNETOMETER,          SITE,           3) \
    X(subtreecom,        SUBTREE_CENTER,        BODY,           3) \
    X(subtreelinvel,     SUBTREE_VELOCITY,      BODY,           3) \
    X(subtreeangmom,     SUBTREE_MOMENTUM,      BODY,           3) \
    X(e_potential,       POTENTIAL_ENERGY,      SCENE,          1) \
    X(e_kinetic,         KINETIC_ENERGY,        SCENE,          1) \
    X(force,             FORCE,                 SITE,           3) \
    X(torque,            TORQUE,                SITE,           3) \
    X(touch,             TOUCH,                 SITE,           1) \
    X(contact,           CONTACT,               CONTACTS,       0) \
    X(rangefinder,       RANGEFINDER,           RAY,            0) \
    X(insidesite,        INSIDE_SITE,           FRAME_AND_SITE, 1) \
    X(distance,          DISTANCE,              TWO_SHAPES,     1) \
    X(normal,            NORMAL,                TWO_SHAPES,     3) \
    X(fromto,            FROMTO,                TWO_SHAPES,     6) \
    X(user,              BLANK,                 USER,           0) \
    X(camprojection,     BLANK,                 CAMERA,         2) \
    X(tactile,           BLANK,                 UNKNOWN_LENGTH, 0) \
    X(plugin,            BLANK,                 UNKNOWN_LENGTH, 0)
// clang-format on

#endif
