// What a default class holds: each kind of entity as far as it is known before its own element is
// read. An entity is its class's draft with its own attributes read over it, then checked.
#ifndef IO_MJCF_CLASSES_H
#define IO_MJCF_CLASSES_H

#include "src/io/pose.h"
#include "src/rigid/description.h"

typedef enum { CHOICE_FALSE, CHOICE_TRUE, CHOICE_AUTO } choice;
#define CHOICE_WORDS "false true auto"

// Stiffness and damping are polynomials, of which only the first, linear term is simulated.
enum { POLYNOMIAL_TERMS = 3 };

typedef struct {
    choice limited;
    double range[2];
} limit_draft;

typedef struct {
    pose pose;
    bool is_indirect; // oriented by something other than `quat`, which a later `quat` cannot undo
    bool has_fromto;
    double fromto[6];
} placement;

// What joints and tendons have in common.
typedef struct {
    double stiffness[POLYNOMIAL_TERMS], damping[POLYNOMIAL_TERMS];
    double armature, frictionloss, margin;
    limit_draft limit, actuator_force;
    softness_description limit_softness, friction_softness;
} coordinate_draft;

typedef struct {
    joint_type type;
    double pos[3], axis[3], ref, springref, springdamper[2];
    bool actuator_gravcomp;
    coordinate_draft coordinate;
} joint_draft;

// Of a geom, a site or a material.
typedef struct {
    bool has_color, is_hidden;
    double color[4];
    const char *material; // a name, or NULL
} look_draft;

// The primitive shapes, then those that an asset describes.
enum { GEOM_MESH = SHAPE_MESH, GEOM_HFIELD = SHAPE_HEIGHT_FIELD, GEOM_SDF = SHAPE_TYPE_COUNT };
#define GEOM_TYPE_WORDS "plane hfield sphere capsule ellipsoid cylinder box mesh sdf"

typedef struct {
    geom_description geom; // but for its type and pose
    int type, group;
    placement placement;
    const char *mesh, *height_field; // names, or NULL
    look_draft look;
    bool is_shell, has_mass, is_fluid_ellipsoid;
    double fitscale, mass, density, adhesion, surface_velocity[6];
} geom_draft;

typedef struct {
    shape_type type;
    double size[3];
    placement placement;
    look_draft look;
} site_draft;

typedef enum { INERTIA_LEGACY, INERTIA_EXACT, INERTIA_CONVEX, INERTIA_SHELL } mesh_inertia;
#define MESH_INERTIA_WORDS "legacy exact convex shell"

typedef struct {
    double scale[3];
    mesh_inertia inertia;
    int hull_limit;
} mesh_draft;

typedef struct {
    pair_description pair;
    double adhesion;
} pair_draft;

typedef struct {
    coordinate_draft coordinate;
    double springlength[2];
} tendon_draft;

enum { GAIN_FIXED, GAIN_AFFINE };
enum { BIAS_NONE, BIAS_AFFINE };

typedef struct {
    actuator_description actuator; // its gear, parameters and actearly
    int dynamics, gain, bias;      // places in MJCF's keywords, which go on beyond ours
    int group, activation_count;
    limit_draft ctrl, force, act;
    double inheritrange, armature, damping[POLYNOMIAL_TERMS], delay;
} actuator_draft;

typedef struct {
    joint_draft joint;
    geom_draft geom;
    mesh_draft mesh;
    site_draft site;
    look_draft material;
    pair_draft pair;
    tendon_draft tendon;
    actuator_draft actuator;       // one for all the shortcuts
    equality_description equality; // its `active` and softness
} default_class;

// MJCF's own values, from which the class "main" starts.
extern const default_class built_in_class;

#endif
