// Sensors as plain data, in the file's order. Indices are those of the rigid description.
#ifndef SENSORS_DESCRIPTION_H
#define SENSORS_DESCRIPTION_H

#include "src/base/report.h"

typedef enum {
    SENSOR_JOINT_POSITION,
    SENSOR_JOINT_VELOCITY,
    SENSOR_BALL_QUATERNION,
    SENSOR_BALL_VELOCITY,
    SENSOR_TENDON_LENGTH,
    SENSOR_TENDON_VELOCITY,
    SENSOR_CLOCK,

    SENSOR_ACTUATOR_LENGTH,
    SENSOR_ACTUATOR_VELOCITY,
    SENSOR_ACTUATOR_FORCE,
    SENSOR_JOINT_ACTUATOR_FORCE,
    SENSOR_TENDON_ACTUATOR_FORCE,

    SENSOR_LIMIT_DISTANCE, // these three of a joint or a tendon
    SENSOR_LIMIT_VELOCITY,
    SENSOR_LIMIT_FORCE,

    SENSOR_FRAME_POSITION,
    SENSOR_FRAME_QUATERNION,
    SENSOR_FRAME_X_AXIS,
    SENSOR_FRAME_Y_AXIS,
    SENSOR_FRAME_Z_AXIS,
    SENSOR_FRAME_VELOCITY,
    SENSOR_FRAME_SPIN,
    SENSOR_FRAME_ACCELERATION,
    SENSOR_FRAME_SPIN_RATE,
    SENSOR_VELOCIMETER,
    SENSOR_GYRO,
    SENSOR_ACCELEROMETER,
    SENSOR_MAGNETOMETER,

    SENSOR_SUBTREE_CENTER,
    SENSOR_SUBTREE_VELOCITY,
    SENSOR_SUBTREE_MOMENTUM,

    SENSOR_POTENTIAL_ENERGY,
    SENSOR_KINETIC_ENERGY,

    SENSOR_FORCE,
    SENSOR_TORQUE,
    SENSOR_TOUCH,
    SENSOR_CONTACT,

    SENSOR_RANGEFINDER,
    SENSOR_INSIDE_SITE, // the site is the reference
    SENSOR_DISTANCE,
    SENSOR_NORMAL,
    SENSOR_FROMTO,

    SENSOR_BLANK, // keeps the place of a sensor that is not computed, and reads zero
    SENSOR_TYPE_COUNT
} sensor_type;

typedef enum {
    OBJECT_NONE,
    OBJECT_INERTIAL, // a body's centre of mass and principal axes
    OBJECT_BODY,
    OBJECT_GEOM,
    OBJECT_SITE,
    OBJECT_SUBTREE,
    OBJECT_JOINT,
    OBJECT_TENDON,
    OBJECT_ACTUATOR
} object_type;

typedef struct {
    object_type type;
    int index;
    const char *name; // of a body, geom or site: the one in its origin
} sensor_object;

// What a contact sensor and a rangefinder can report, in the order in which they do.
typedef enum {
    CONTACT_FOUND,
    CONTACT_FORCE,
    CONTACT_TORQUE,
    CONTACT_DISTANCE,
    CONTACT_POSITION,
    CONTACT_NORMAL,
    CONTACT_TANGENT,
    CONTACT_PART_COUNT
} contact_part;

typedef enum {
    RANGE_DISTANCE,
    RANGE_DIRECTION,
    RANGE_ORIGIN,
    RANGE_POINT,
    RANGE_NORMAL,
    RANGE_DEPTH,
    RANGE_PART_COUNT
} range_part;

// The parts' names, in the file and in labels, and a bit for each part that is a vector.
#define CONTACT_PART_WORDS "found force torque dist pos normal tangent"
#define RANGE_PART_WORDS "dist dir origin point normal depth"
enum {
    CONTACT_VECTOR_PARTS = 0x7F & ~(1 << CONTACT_FOUND | 1 << CONTACT_DISTANCE),
    RANGE_VECTOR_PARTS = 0x3F & ~(1 << RANGE_DISTANCE | 1 << RANGE_DEPTH)
};

typedef enum { REDUCE_NONE, REDUCE_NEAREST, REDUCE_STRONGEST, REDUCE_NET } contact_reduction;

typedef struct {
    origin origin;
    sensor_type type;
    sensor_object object, reference; // the reference is also the second of two objects
    int length;                      // in sensordata
    double cutoff;                   // 0 for none
    unsigned parts;                  // a bit for each contact_part or range_part
    int slot_count;                  // the contacts that there is room for
    contact_reduction reduction;
} sensor_description;

typedef struct {
    sensor_description *items;
    int count;
    int length;         // of sensordata
    double magnetic[3]; // the flux density in the world [T]
} sensors_description;

static inline bool measures_separation(sensor_type type)
{
    return type >= SENSOR_DISTANCE && type <= SENSOR_FROMTO;
}

static inline int parts_length(unsigned parts, unsigned vector_parts)
{
    return __builtin_popcount(parts) + 2 * __builtin_popcount(parts & vector_parts);
}

#endif
