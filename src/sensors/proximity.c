#include "src/sensors/proximity.h"

#include "src/geometry/ray.h"

typedef struct {
    int first, end;
} geom_run;

// Geoms are in the order of their bodies.
static geom_run geoms_of(const rigid_description *scene, sensor_object object)
{
    if (object.type == OBJECT_GEOM) return (geom_run){object.index, object.index + 1};
    geom_run run = {0, 0};
    for (; run.end < scene->geom_count && scene->geoms[run.end].body <= object.index; run.end++)
        if (scene->geoms[run.end].body < object.index) run.first = run.end + 1;
    return run;
}

found_separation nearest_separation(const sensed_scene *scene, const sensor_description *sensor)
{
    const rigid_description *rigid = scene->system->model->scene;
    const geom_run firsts = geoms_of(rigid, sensor->object);
    const geom_run seconds = geoms_of(rigid, sensor->reference);
    found_separation nearest = {.value.distance = sensor->cutoff}, found;
    for (int a = firsts.first; a < firsts.end; a++)
        for (int b = seconds.first; b < seconds.end; b++) {
            if (!separation_is_defined(rigid->geoms[a].type, rigid->geoms[b].type)) continue;
            if (!separation_find(scene->system, &scene->dynamics.placed, a, b, sensor->cutoff,
                                 scene->scratch, &found))
                return nearest;
            if (found.value.distance < nearest.value.distance) nearest = found;
        }
    return nearest;
}

void proximity_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    if (sensor->type == SENSOR_INSIDE_SITE) {
        const collider zone = site_zone(scene, sensor->reference);
        *values =
            shape_contains(zone.type, &zone.shape, object_pose(scene, sensor->object).position);
        return;
    }
    const separation s = nearest_separation(scene, sensor).value;
    if (sensor->type == SENSOR_DISTANCE) *values = s.distance;
    if (sensor->type == SENSOR_NORMAL) vec3_store(values, normal_sign(&s) * s.normal);
    if (sensor->type != SENSOR_FROMTO) return;
    vec3_store(values, s.from);
    vec3_store(values + 3, s.to);
}
