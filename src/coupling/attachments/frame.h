// A substep's bonds and ties.
#ifndef COUPLING_ATTACHMENTS_FRAME_H
#define COUPLING_ATTACHMENTS_FRAME_H

#include "src/coupling/attachments/mobility.h"
#include "src/coupling/attachments/model.h"
#include "src/coupling/chunks.h"
#include "src/coupling/part.h"
#include "src/vertices/frame.h"

// What a bond is made from, and what it passes on to its tie.
typedef struct {
    matter kind;
    const vertex_body *body;
    int point, carrier;
    const attached_group *attachment; // or NULL for a touch
    int obstacle;                     // of a touch, among the coupler's
    surface_distance found;
    bool is_found_ahead; // where the vertex would be after the substep, and not where it is

    double weight; // its claim to the link's inertia
    vec3 slack;    // [m/s] what the tie adds to the bond's offset
    vec3 solved;   // [m/s] the vertex's result, before the bond
} bond_source;

// The arrays go by kind of matter and by body. A body that takes no ties has empty ones.
typedef struct {
    int count, firsts[MATTER_COUNT + 1];
    bond_source *sources;
    point_bond *bonds;
    vertex_tie *ties;
    bond_group groups[MATTER_COUNT];
    int first_bond;   // among the coupler's
    spatial *carried; // for each carrier, the motion that a mocap body gives it
    double time_left; // [s] in the step, with this substep

    link_mobility mobility; // of the links that have ties
    int *links;             // for each carrier, its place among those, or -1
    double *claims;         // for each rigid tree, the sum of the weights
    link_matrix lead_matrix;
    double *leads; // see ties.h
} attachments_frame;

// The points are its first member.
static inline vertex_frame *vertex_frame_of(const coupler_frame *coupled, int set)
{
    return (vertex_frame *)coupled->sets[set].points;
}

// [m/s] all that an attachment has given its vertex, once the links are solved.
static inline vec3 bond_total(const attachments_frame *frame, int k)
{
    const bond_source *source = &frame->sources[k];
    return point_vector(frame->groups[source->kind].points->results, source->point) -
           source->solved + frame->bonds[k].given;
}

// What the forward calls and the adjoint both read of a meeting.
typedef struct {
    const coupled_scene *scene;
    const coupler_frame *coupled;
    const attachments_frame *frame;
    const double *inputs; // the part's
    const vertex_frame *vertices[MATTER_COUNT];
    const double *parameters[MATTER_COUNT];
    double substep;
} bond_setting;

static inline void setting_show(bond_setting *s, matter kind, int set, const field_values *values)
{
    s->vertices[kind] = vertex_frame_of(s->coupled, set);
    s->parameters[kind] = values->of[PB_PARAMETER];
}

// A vertex at the substep's start.
typedef struct {
    vec3 position, velocity;
    vec3 arm; // from the carrier's centre
    double mass;
} bound_vertex;

static inline bound_vertex bound_vertex_of(const bond_setting *s, const bond_source *source)
{
    const point_set *points = &s->vertices[source->kind]->points;
    const vec3 position = point_vector(points->positions, source->point);
    return (bound_vertex){position, point_vector(points->velocities, source->point),
                          position - s->coupled->carriers[source->carrier].center,
                          points->masses[source->point]};
}

#endif
