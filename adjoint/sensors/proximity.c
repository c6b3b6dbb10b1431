#include "adjoint/sensors/proximity.h"

#include "adjoint/rigid/separation.h"
#include "src/sensors/proximity.h"

void proximity_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                       const double *values_bar, const sensed_scene_bar *scene_bar)
{
    if (sensor->type == SENSOR_INSIDE_SITE) return; // it is constant between its jumps
    const found_separation found = nearest_separation(scene, sensor);
    separation s_bar = {0};
    if (sensor->type == SENSOR_DISTANCE) s_bar.distance = *values_bar;
    if (sensor->type == SENSOR_NORMAL)
        s_bar.normal = normal_sign(&found.value) * vec3_load(values_bar);
    if (sensor->type == SENSOR_FROMTO) {
        s_bar.from = vec3_load(values_bar);
        s_bar.to = vec3_load(values_bar + 3);
    }
    separation_adjoint(scene->system, &scene->dynamics.placed, &found, s_bar,
                       &scene_bar->dynamics.placed, scene_bar->dynamics.system);
}
