// Rigid bodies as plain data: what a reader makes of a file, and the rigid solver's only source.
//
// Everything is resolved: defaults applied, names turned into indices, angles in radians,
// quaternions and axes of unit length, inertias in their principal frames. Entities have MuJoCo's
// order: bodies depth first from the world, which is body 0; joints, geoms and sites by body.
#ifndef RIGID_DESCRIPTION_H
#define RIGID_DESCRIPTION_H

#include "src/base/report.h"
#include "src/geometry/shape.h"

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
} body_description;

typedef enum { JOINT_FREE, JOINT_BALL, JOINT_SLIDE, JOINT_HINGE } joint_type;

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
    softness_description limit, friction;
} joint_description;

typedef struct {
    origin origin;
    shape_type type; // a shape that is only looked at is a sphere with no contype or conaffinity
    int body;
    int contype, conaffinity, condim, priority;
    double size[3], pos[3], quat[4];
    double friction[3], margin, gap, solmix;
    softness_description softness;
} geom_description;

typedef struct {
    origin origin;
    int body;
    double pos[3];
} site_description;

// Two geoms that collide whatever the filters say, with parameters of their own.
typedef struct {
    origin origin;
    int geoms[2];
    int condim;
    double friction[5], margin, gap;
    softness_description softness;
} pair_description;

typedef struct {
    origin origin;
    int bodies[2];
} exclude_description;

typedef struct {
    int joint; // a hinge or slide
    double coefficient;
} tendon_term;

// A fixed tendon: its length is a weighted sum of joint positions.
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

typedef enum { TRANSMISSION_JOINT, TRANSMISSION_TENDON } transmission_type;

typedef enum {
    DYNAMICS_NONE, // every other kind has one entry of `act`
    DYNAMICS_INTEGRATOR,
    DYNAMICS_FILTER,
    DYNAMICS_FILTER_EXACT
} dynamics_type;

typedef struct {
    origin origin;
    transmission_type transmission;
    int target; // the joint or tendon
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

typedef enum { INTEGRATOR_EULER, INTEGRATOR_IMPLICITFAST, INTEGRATOR_RK4 } integrator_type;
typedef enum { METHOD_NEWTON, METHOD_CG } solve_method;

// The attributes of <flag>; true is "enable".
typedef struct {
    bool constraint, frictionloss, limit, contact, spring, damper, gravity, clampctrl, warmstart,
        filterparent, actuation, refsafe, eulerdamp;
} rigid_flags;

typedef struct {
    integrator_type integrator;
    solve_method method;
    int iterations; // the cap on Newton's steps: the user's override, or at least 100
    double tolerance, impratio, gravity[3];
    rigid_flags flags;
} rigid_options;

typedef struct {
    rigid_options options;
    int body_count, joint_count, geom_count, site_count, pair_count, exclude_count, tendon_count,
        term_count, actuator_count;
    body_description *bodies;
    joint_description *joints;
    geom_description *geoms;
    site_description *sites;
    pair_description *pairs;
    exclude_description *excludes;
    tendon_description *tendons;
    tendon_term *terms;
    actuator_description *actuators;
} rigid_description;

#endif
