#ifndef ADJOINT_SENSORS_SCENE_H
#define ADJOINT_SENSORS_SCENE_H

#include "adjoint/rigid/dynamics.h"
#include "src/sensors/scene.h"

// It has room for its own stages alone, which may be fewer than the scene's.
typedef struct {
    stages stages;
    dynamics_bar dynamics;
    spatial *velocities, *accelerations;
    spatial *contact_loads;
    contact *contacts; // their points' positions and distances, and their axes
    double *magnetic;
} sensed_scene_bar;

// Both return false if there is no memory. The first starts at zero in the scratch arena; the
// second uses that up, and adds to the cotangents of the rigid solver's fields and constants.
bool sensed_scene_bar_new(stages needed, const sensed_scene *scene, const adjoint_context *context,
                          sensed_scene_bar *scene_bar);
bool sensed_scene_adjoint(const sensed_scene *scene, const sensed_scene_bar *scene_bar,
                          const adjoint_context *context);

// For `load` at `offset` from a point, with the cotangent of a sum of loads about that point:
// returns the load's cotangent, and writes the offset's.
static inline spatial shifted_load_adjoint(vec3 offset, spatial load, spatial sum_bar,
                                           vec3 *offset_bar)
{
    *offset_bar = vec3_cross(load.linear, sum_bar.angular);
    return (spatial){sum_bar.angular, spatial_velocity_at(sum_bar, offset)};
}

// For contact k's world load, shifted to `point`. Returns that point's cotangent.
vec3 shifted_contact_adjoint(const sensed_scene *scene, int k, vec3 point, spatial sum_bar,
                             const sensed_scene_bar *scene_bar);

typedef void sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                            const double *values_bar, const sensed_scene_bar *scene_bar);

#endif
