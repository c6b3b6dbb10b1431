// Finding the contacts of a posed scene: a broad phase on bounding spheres, then each pair's
// points.
#ifndef RIGID_COLLISION_H
#define RIGID_COLLISION_H

#include "src/geometry/contact/touch.h"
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
// indices alone.
pb_status collision_find(const rigid_system *system, const kinematics *placed, arena *memory,
                         arena *scratch, contact_list *contacts, pb_error *error);

// The same, with the points that are beyond their margin by less than their gap.
pb_status collision_find_with_gap(const rigid_system *system, const kinematics *placed,
                                  arena *memory, arena *scratch, contact_list *contacts,
                                  pb_error *error);

// The same, with those too that may close within a substep at these velocities, which go by dof,
// and without the pairs that a coupler has taken.
pb_status collision_find_ahead(const rigid_system *system, const kinematics *placed,
                               const spatial *velocities, arena *memory, arena *scratch,
                               contact_list *contacts, pb_error *error);

// The geom's frame and size.
static inline shape geom_shape(const rigid_system *system, const kinematics *placed, int g)
{
    const pose *body = &placed->poses[system->model->scene->geoms[g].body];
    const pose frame = pose_compose(body, &system->geoms[g].placement);
    return (shape){frame.position, frame.rotation, system->geoms[g].size};
}

// [m] of a ball about the geom's position that holds it; infinite for a plane. The reach includes
// the margin and the gap, which a file may make negative.
static inline double geom_radius(const rigid_system *system, int g)
{
    const geom_description *geom = &system->model->scene->geoms[g];
    if (geom->type == SHAPE_PLANE) return INFINITY;
    return system->geoms[g].reach - system->parameters.geom_margin[g] - geom->gap;
}

// Fills in a collider whose shape is the geom's.
static inline void collider_complete(const rigid_system *system, int g, collider *c)
{
    const geom_description *geom = &system->model->scene->geoms[g];
    c->type = geom->type;
    c->field = &system->geoms[g].field;
    c->hull = NULL;
    if (geom->type == SHAPE_MESH) collider_take_mesh(&system->model->meshes[geom->asset], c);
}

static inline collider geom_collider(const rigid_system *system, const kinematics *placed, int g)
{
    collider c = {.shape = geom_shape(system, placed, g)};
    collider_complete(system, g, &c);
    return c;
}

static inline bool tangent_follows_axis(shape_type first, shape_type second)
{
    return first == SHAPE_PLANE && second == SHAPE_CAPSULE;
}

#endif
