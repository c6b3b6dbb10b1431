// What the coupler reads in a substep, and what it leaves for its adjoint.
#ifndef COUPLING_FRAME_H
#define COUPLING_FRAME_H

#include "src/coupling/link_blocks.h"
#include "src/coupling/model.h"
#include "src/forces/forces.h"
#include "src/geometry/distance.h"
#include "src/geometry/obstacle.h"
#include "src/rigid/kinematics.h"

// The solvers that the coupler joins, with their stretches at the substep's start.
typedef struct {
    const coupler_model *model;
    coupler_view own;
    const rigid_system *rigid;
    field_values rigid_values;
    const force_set *forces; // or NULL
    field_values force_values;
    double time; // [s]
} coupled_scene;

// A point that is within an obstacle's softness, is pressed against it, or has a bond.
typedef struct {
    vec3 normal;            // the obstacle's outward one
    vec3 before;            // the point's velocity before this contact [m/s]
    double gap;             // [m] the distance, less the point's margin
    const point_bond *bond; // or NULL. With one, `obstacle` is its place among the bonds.
    int triangle, point, obstacle;
    uint8_t set;
    int8_t side;  // that of a pressed point; otherwise 0
    bool bounces; // it comes fast and will cross the surface, so the softness does not count
} point_contact;

// By set and point, and then by obstacle, with the bonds last.
typedef struct {
    point_contact *items;
    int count;
} point_contacts;

// The links that points touch.
typedef struct {
    int *bodies, count;
    int *of_carriers;   // each one's place in that list, or -1
    link_matrix matrix; // the factor of 1 + W A; see links.h
    bool has_converged;
} link_set;

typedef struct {
    const point_set *points;
    matter matter;
} coupled_points;

// The rigid bodies and the force fields at one instant.
typedef struct {
    placed_forces forces; // with no `matters` if the scene has none
    kinematics placed;    // if something needs it
    spatial *motions;     // by dof, if fields act on bodies or a solver reads them
} coupled_instant;

// A bit for each hybrid body. Both are NULL in a scene with none.
typedef struct {
    const uint64_t *of_nodes;    // of the material points' grid: its skin reaches the node
    const uint64_t *of_carriers; // the carrier is in its skeleton
} hybrid_marks;

typedef struct {
    coupled_instant instant;
    carrier *carriers;
    obstacle *obstacles;
    bond_list bonds;
    hybrid_marks hybrids;
    obstacle_set shown[MATTER_COUNT]; // those three, as each kind of matter meets them
    environs around;
    const int *blade_obstacles;
    blade_set blades;
    coupled_points *sets;
    int set_count;
    point_contacts prescribed, yielding; // with obstacles that do not yield, and that do
    link_set links;
    double *rigid_inputs; // with the loads added to xfrc_applied; NULL if there are none
} coupler_frame;

static inline int contact_carrier(const coupler_frame *frame, const point_contact *c)
{
    return c->bond ? c->bond->carrier : frame->obstacles[c->obstacle].carrier;
}

static inline bool is_same_point(const point_contact *a, const point_contact *b)
{
    return a->point == b->point && a->set == b->set;
}

// A skin does not touch its own skeleton.
static inline bool is_skin_of(const coupler_frame *frame, int set, int point, int carrier_number)
{
    return frame->hybrids.of_nodes && frame->sets[set].matter == MATTER_MPM &&
           (frame->hybrids.of_nodes[point] & frame->hybrids.of_carriers[carrier_number]);
}

static inline bool fields_act_on(const coupled_instant *instant, matter kind)
{
    return instant->forces.matters >> kind & 1;
}

static inline double coupled_substep(const coupled_scene *scene)
{
    return scene->rigid->model->substep;
}

static inline rigid_state coupled_rigid_state(const coupled_scene *scene)
{
    return rigid_state_view(scene->rigid->model, scene->rigid_values.of[PB_STATE]);
}

static inline rigid_inputs coupled_rigid_inputs(const coupled_scene *scene)
{
    return rigid_inputs_view(scene->rigid->model, scene->rigid_values.of[PB_INPUT]);
}

static inline spatial load_read_from(const double *from)
{
    return (spatial){vec3_load(from + 3), vec3_load(from)};
}

static inline void load_store(double *to, spatial load)
{
    vec3_store(to, load.linear);
    vec3_store(to + 3, load.angular);
}

static inline void load_add_to(double *to, spatial load)
{
    vec3_add_to(to, load.linear);
    vec3_add_to(to + 3, load.angular);
}

#endif
