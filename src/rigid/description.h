// Rigid bodies as plain data: what a reader makes of a file, and the rigid solver's only source.
//
// Everything is resolved: defaults applied, names turned into indices, angles in radians,
// quaternions and axes of unit length, inertias in their principal frames. Entities have MuJoCo's
// order: bodies depth first from the world, which is body 0; joints, geoms and sites by body.
#ifndef RIGID_DESCRIPTION_H
#define RIGID_DESCRIPTION_H

#include "src/base/report.h"
#include "src/geometry/hull.h"
#include "src/geometry/shape.h"
#include "src/rigid/look.h"

// How soft a constraint is. solref: (time constant, damping ratio), or (-stiffness, -damping).
// solimp: (impedance at zero, at the width, width, midpoint, power).
typedef struct {
    double solref[2];
    double solimp[5];
} softness_description;

typedef struct {
    origin origin;
    int parent; // -1 for the world
    double pos[3], quat[4];
    double mass, inertia[3], ipos[3], iquat[4];
    double gravcomp;
    bool is_mocap; // a child of the world with no joints, posed by mocap_pos and mocap_quat
} body_description;

typedef enum { JOINT_FREE, JOINT_BALL, JOINT_SLIDE, JOINT_HINGE } joint_type;

static inline int joint_position_count(joint_type type)
{
    return type == JOINT_FREE ? 7 : type == JOINT_BALL ? 4 : 1;
}

static inline int joint_dof_count(joint_type type)
{
    return type == JOINT_FREE ? 6 : type == JOINT_BALL ? 3 : 1;
}

// A free joint is the only joint of a child of the world. No hinge or ball follows a ball in one
// body.
typedef struct {
    origin origin;
    joint_type type;
    int body;
    double pos[3], axis[3];
    double ref, springref; // of a hinge or slide
    double stiffness, damping, armature, frictionloss;
    bool limited;
    double range[2], margin;
    bool actuator_force_limited; // of a hinge or slide
    double actuator_force_range[2];
    bool actuator_gravcomp; // gravity compensation counts among the actuators' forces
    // A time constant and a damping ratio. If both are positive, the solver replaces the stiffness
    // and damping by those that give them, from the inverse weights.
    double springdamper[2];
    softness_description limit, friction;
} joint_description;

// How a geom or a tool meets deformable matter. Only the coupler reads this.
typedef struct {
    bool is_coupled;
    bool cuts;
    bool has_softness; // otherwise it follows from the matter's resolution
    double friction, softness, restitution;
} surface_description;

typedef struct {
    origin origin;
    shape_type type; // a shape that is only looked at is a sphere with no contype or conaffinity
    int body;
    int contype, conaffinity, condim, priority;
    double size[3], pos[3], quat[4];
    double friction[3], margin, gap, solmix;
    softness_description softness;
    surface_description surface;
    int asset;           // the mesh or height field, for those types
    bool is_unseen;      // rays pass through it
    bool is_placeholder; // its own shape is not simulated
    const look *look;    // or NULL
} geom_description;

// A mesh that collides, as its convex hull. Its surface in the frame of a geom that uses it is
// quat^-1 (scale * point - pos): as in MuJoCo, that frame is the mesh's centre of mass and
// principal axes, and a geom's size is its half extents there.
typedef struct {
    origin origin;
    const double *points; // unscaled; any that span the hull, three numbers each
    int point_count;
    const hull *hull; // of the points, if the reader has built it; else NULL
    double scale[3];  // negative entries mirror
    double pos[3], quat[4];
} mesh_description;

typedef struct {
    origin origin;
    int row_count, column_count; // along y and x, from their negative ends
    const double *elevations;    // by rows, from 0 to 1
    double size[4]; // half lengths in x and y, the height at elevation 1, the base's depth
} height_field_description;

typedef struct {
    origin origin;
    int body;
    double pos[3], quat[4];
    shape_type type; // with the size, the zone of a touch sensor
    double size[3];
    const look *look; // or NULL
} site_description;

// Two geoms that collide whatever the filters say, with parameters of their own.
typedef struct {
    origin origin;
    int geoms[2];
    int condim;
    double friction[5], margin, gap;
    softness_description softness;
    double solreffriction[2]; // of an elliptic cone's friction rows; zero stands for solref
} pair_description;

typedef struct {
    origin origin;
    int bodies[2];
} exclude_description;

typedef enum { TERM_JOINT, TERM_SITE, TERM_PULLEY } term_type;

typedef struct {
    int object;         // a hinge or slide, or a site
    double coefficient; // of a joint; a pulley's divisor; zero for a site
    term_type type;
} tendon_term;

// A fixed tendon has joints alone, and its length is their weighted sum. A spatial one runs
// through sites; a pulley starts a new branch, whose length is divided by its divisor.
typedef struct {
    origin origin;
    int first_term, term_count;
    bool limited;
    double range[2], margin;
    double stiffness, damping, frictionloss;
    bool has_springlength; // otherwise the spring rests at the joints' springref
    double springlength[2];
    softness_description limit, friction;
} tendon_description;

typedef enum {
    TRANSMISSION_JOINT,
    TRANSMISSION_TENDON,
    TRANSMISSION_JOINT_IN_PARENT, // of a ball or free joint; for others it is TRANSMISSION_JOINT
    TRANSMISSION_SITE,
    TRANSMISSION_RELATIVE_SITE // with a reference site
} transmission_type;

typedef enum {
    DYNAMICS_NONE, // every other kind has one entry of `act`
    DYNAMICS_INTEGRATOR,
    DYNAMICS_FILTER,
    DYNAMICS_FILTER_EXACT
} dynamics_type;

typedef struct {
    origin origin;
    transmission_type transmission;
    int target;    // the joint, tendon or site
    int reference; // the reference site
    dynamics_type dynamics;
    bool affine_gain, affine_bias; // otherwise the gain is fixed, and there is no bias
    bool actearly;
    bool disabled; // its group is in <option actuatorgroupdisable>
    bool ctrl_limited, force_limited, act_limited;
    double ctrlrange[2], forcerange[2], actrange[2];
    // Where gainprm[0] == -biasprm[1], a positive biasprm[2] is a damping ratio, which the solver
    // turns into a damping from the inertia at qpos0.
    double gear[6], dynprm[10], gainprm[10], biasprm[10];
} actuator_description;

typedef enum { EQUALITY_CONNECT, EQUALITY_WELD, EQUALITY_JOINT, EQUALITY_TENDON } equality_type;

// `data` is MuJoCo's eq_data. Between bodies the solver completes it from qpos0: a connect's second
// anchor, and a weld's relative pose where its quaternion is zero.
//   connect: the anchor in the first body (3), and in the second (3)
//   weld: the anchor in the second body (3), relpose (7), torquescale
//   joint and tendon: polycoef (5)
typedef struct {
    origin origin;
    equality_type type;
    bool is_between_sites;
    int objects[2]; // a missing second body is the world, and a missing second joint or tendon -1
    bool active;
    double data[11];
    softness_description softness;
} equality_description;

typedef enum { INTEGRATOR_EULER, INTEGRATOR_IMPLICITFAST, INTEGRATOR_RK4 } integrator_type;
typedef enum { METHOD_NEWTON, METHOD_CG } solve_method;

// See near_rigid.h.
enum { SAP_STIFFNESS, SAP_DISSIPATION_TIME, SAP_BETA, SAP_SIGMA, SAP_SETTING_COUNT };

// The attributes of <flag>; true is "enable".
typedef struct {
    bool constraint, frictionloss, limit, contact, spring, damper, gravity, clampctrl, warmstart,
        filterparent, actuation, refsafe, eulerdamp, equality, sensor;
} rigid_flags;

typedef struct {
    integrator_type integrator;
    solve_method method;
    int iterations; // the cap on Newton's steps: the user's override, or at least 100
    bool has_cap;   // the user chose that number
    double tolerance, impratio, gravity[3];
    double softening;                   // [m] the least width of a contact's onset; 0 is off
    bool is_elliptic;                   // the friction cone; otherwise it is a pyramid
    double density, viscosity, wind[3]; // of the medium
    rigid_flags flags;

    // A coupler's.
    bool is_damped_within; // the constraint solve takes M + h B for M; see implicit.h
    bool is_sap;           // contacts have SAP's softness, whose settings are then fields
    double sap[SAP_SETTING_COUNT];
} rigid_options;

typedef struct {
    rigid_options options;
    int body_count, joint_count, geom_count, site_count, pair_count, exclude_count, tendon_count,
        term_count, actuator_count, equality_count, mesh_count, height_field_count, visual_count;
    body_description *bodies;
    joint_description *joints;
    geom_description *geoms;
    geom_description *visuals; // shapes that are only drawn, and that no field knows of
    site_description *sites;
    pair_description *pairs;
    exclude_description *excludes;
    tendon_description *tendons;
    tendon_term *terms;
    actuator_description *actuators;
    equality_description *equalities;
    mesh_description *meshes;
    height_field_description *height_fields;
} rigid_description;

// Bodies that an input poses and that are only seen: no dynamics, and no contact.
typedef struct {
    origin origin;
    rigid_description tree; // with a world of its own
    bool is_scanned;        // some sensor's rays meet it
} ghost_description;

typedef struct {
    ghost_description *items;
    int count;
} ghost_list;

#endif
