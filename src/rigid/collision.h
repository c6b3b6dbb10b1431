// Finding the contacts of a posed scene: a broad phase on bounding spheres, then each pair's
// closed form.
#ifndef RIGID_COLLISION_H
#define RIGID_COLLISION_H

#include "src/geometry/touch.h"
#include "src/rigid/kinematics.h"

typedef struct {
    touch point;
    mat3 axes; // the normal and two tangents
    geom_pair geoms;
} contact;

typedef struct {
    contact *items;
    int count;
} contact_list;

// Keeps the points that are nearer than their margin, in an order that depends on the geoms'
// indices alone. Fails if a pair with no closed form touches.
pb_status collision_find(const rigid_system *system, const kinematics *placed, arena *memory,
                         arena *scratch, contact_list *contacts, pb_error *error);

static inline shape geom_shape(const rigid_system *system, const kinematics *placed, int g)
{
    const pose *body = &placed->poses[system->model->scene->geoms[g].body];
    const pose frame = pose_compose(body, &system->geoms[g].placement);
    return (shape){frame.position, frame.rotation, system->geoms[g].size};
}

static inline bool tangent_follows_axis(shape_type first, shape_type second)
{
    return first == SHAPE_PLANE && second == SHAPE_CAPSULE;
}

#endif
