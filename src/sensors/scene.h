// The rigid scene at one state, computed as far as some sensors need it.
#ifndef SENSORS_SCENE_H
#define SENSORS_SCENE_H

#include "src/rigid/dynamics.h"
#include "src/sensors/description.h"

// A set of stages. Each includes the bits of those that it builds on.
typedef enum {
    STAGES_NONE = 0,
    STAGE_POSES = 1,
    STAGE_QUATERNIONS = 2 | STAGE_POSES,
    STAGE_VELOCITIES = 4 | STAGE_POSES,
    STAGE_TENDONS = 8 | STAGE_POSES,
    STAGE_ACTUATION = 16 | STAGE_TENDONS,
    STAGE_SOLVE = 32 | STAGE_ACTUATION, // contacts, constraint forces and joint accelerations
    STAGE_ACCELERATIONS = 64 | STAGE_SOLVE | STAGE_VELOCITIES,
    STAGE_CONTACT_LOADS = 128 | STAGE_SOLVE,
    STAGE_ALL_LOADS = STAGE_CONTACT_LOADS | STAGE_ACCELERATIONS,
    STAGE_NEAR_CONTACTS = 256 | STAGE_CONTACT_LOADS // those in the gap too
} stages;

static inline bool stages_have(stages all, stages one)
{
    return (all & one) == one;
}

typedef struct {
    const rigid_system *system;
    rigid_inputs inputs;
    vec3 magnetic;
    double time;
    arena *scratch;     // whoever reads a sensor checks it afterwards
    dynamics dynamics;  // its state, and what the stages give
    quat *orientations; // of each body
    // By dof, as in motion.h. The world accelerates at minus gravity, as an accelerometer feels it.
    spatial *velocities, *accelerations;
    contact_list contacts;  // those of the solve, then any in the gap, which bear no load
    spatial *contact_loads; // on each contact's second body, in the contact's axes
} sensed_scene;

// `context` is that of the sensors' outputs, and none of its values change. The scene lives in its
// two arenas.
pb_status sensed_scene_compute(stages needed, const solver_context *context, sensed_scene *scene);

// Contact k's load in world axes, about its point.
static inline spatial contact_world_load(const sensed_scene *scene, int k)
{
    const mat3 axes = scene->contacts.items[k].axes;
    return (spatial){mat3_apply(axes, scene->contact_loads[k].angular),
                     mat3_apply(axes, scene->contact_loads[k].linear)};
}

// Writes a sensor's entries of sensordata, which start at zero, before any cutoff.
typedef void sensor_reader(const sensed_scene *scene, const sensor_description *sensor,
                           double *values);

// The bodies from `first` to before `end`: one and all below it.
typedef struct {
    int first, end;
} body_run;

static inline body_run subtree_of(const rigid_model *model, int body)
{
    int end = body + 1;
    while (end < model->body_count && model->bodies[end].parent >= body) end++;
    return (body_run){body, end};
}

static inline bool run_has(body_run run, int body)
{
    return body >= run.first && body < run.end;
}

#endif
