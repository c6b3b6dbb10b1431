// The scene's potential energy, of gravity and springs, and its kinetic energy, with armatures.
#ifndef SENSORS_ENERGY_H
#define SENSORS_ENERGY_H

#include "src/sensors/frame.h"

// The entries of qpos on which a joint's spring is linear. The rest, if any, are a rotation.
static inline int linear_spring_count(joint_type type)
{
    return joint_is_scalar(type) ? 1 : joint_translation_count(type);
}

// How far a tendon is beyond the lengths at which its spring rests.
static inline double tendon_stretch(const sensed_scene *scene, int t)
{
    const double length = scene->dynamics.tendons[t].length;
    const double *rest = scene->system->parameters.tendon_lengthspring + 2 * t;
    return length - clamp(length, rest[0], rest[1]);
}

sensor_reader potential_energy_read, kinetic_energy_read;

#endif
