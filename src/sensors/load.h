// Force and torque sensors: what the parent of a site's body applies to that body and all below it.
//
// By Newton and Euler that is what their motion takes, less what acts on them from outside: applied
// forces, contacts, connects and welds. As in MuJoCo, the pull of tendons, site actuators, fluids
// and gravity compensation counts as coming through the parent.
#ifndef SENSORS_LOAD_H
#define SENSORS_LOAD_H

#include "src/rigid/anchor_rows.h"
#include "src/sensors/frame.h"

// The bodies that the site's body carries. The world carries all others, but not itself.
body_run carried_bodies(const rigid_model *model, sensor_object site);

// 1 if they include the contact's second body alone, -1 if its first alone, and otherwise 0.
static inline int contact_share(const rigid_model *model, body_run bodies, const contact *c)
{
    const geom_description *geoms = model->scene->geoms;
    return run_has(bodies, geoms[c->geoms.second].body) -
           run_has(bodies, geoms[c->geoms.first].body);
}

// The same for one anchor of a connect or weld, whose force is that on the first.
static inline int anchor_share(body_run bodies, const anchor_pair *pair, int side)
{
    return run_has(bodies, pair->ends[side].body) * (side ? -1 : 1);
}

// A weld's second block changes sign with its quaternion, which is taken the short way round.
static inline double weld_sign(const anchor_pair *pair)
{
    return pair->turn[0] < 0 ? -1 : 1;
}

// The load on the first anchor. MuJoCo takes the forces of a weld's second block, in the second
// anchor's axes, for a torque in the world's. That is not the torque that acts, but it is what its
// sensors read.
static inline spatial anchor_load(const kinematics *placed, const anchor_pair *pair,
                                  const block_force *solved)
{
    if (!pair->is_weld) return (spatial){VEC3_ZERO, solved[0].force};
    const mat3 axes = attachment_rotation(placed, pair->ends[1]);
    return (spatial){weld_sign(pair) * mat3_apply_transposed(axes, solved[1].force),
                     solved[0].force};
}

// What a body's motion takes beyond its applied load: a force at its centre, and a torque.
spatial body_demand(const sensed_scene *scene, int body, const point_motion *center);

// In world axes, about `point`.
spatial carried_load(const sensed_scene *scene, body_run bodies, vec3 point);

sensor_reader load_read;

#endif
