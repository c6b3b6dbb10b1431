// How each actuator acts on the dofs. The gear is part of the length and the moment arms.
#ifndef RIGID_TRANSMISSION_H
#define RIGID_TRANSMISSION_H

#include "src/rigid/linkage.h"

// One for each actuator; NULL if there is no memory.
linkage *transmissions_compute(const rigid_system *system, const double *qpos,
                               const kinematics *placed, const linkage *tendons, arena *memory);

// A site's gear is a force and a torque in its own axes, or in its reference site's.
typedef struct {
    site_pair sites;
    int leader; // which of the two gives the axes
    mat3 axes;
    vec3 force, torque;
} site_drive;

site_drive site_drive_of(const rigid_system *system, const kinematics *placed, int a);

// The orientation by which a relative site's turn is measured. MuJoCo multiplies the site's
// quaternion by its body's in this order, which is the site's orientation only if they commute.
static inline quat site_turn_measure(const kinematics *placed, attachment site)
{
    return quat_multiply(wide_load(site.quat), quat_from_mat3(placed->poses[site.body].rotation));
}

#endif
