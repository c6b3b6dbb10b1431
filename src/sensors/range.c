#include "src/sensors/range.h"

#include "src/sensors/parts.h"

sighting sighting_of(const sensed_scene *scene, sensor_object site)
{
    const rigid_system *system = scene->system;
    const kinematics *placed = &scene->dynamics.placed;
    const int own_body = object_body(system->model, site);
    const pose eye = object_pose(scene, site);
    sighting seen = {{eye.position, eye.rotation.z}, -1, {.distance = INFINITY}};
    for (int g = 0; g < system->model->scene->geom_count; g++) {
        const geom_description *geom = &system->model->scene->geoms[g];
        if (geom->body == own_body || geom->is_unseen) continue;
        const vec3 center =
            pose_apply(&placed->poses[geom->body], system->geoms[g].placement.position);
        if (!ray_meets_ball(seen.ray, seen.hit.distance, center,
                            (1 + 1e-6) * geom_radius(system, g)))
            continue;
        const collider target = geom_collider(system, placed, g);
        if (ray_cast(&target, seen.ray, &seen.hit)) seen.geom = g;
    }
    return seen;
}

void rangefinder_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    const sighting seen = sighting_of(scene, sensor->object);
    vec3 all[RANGE_PART_COUNT] = {[RANGE_ORIGIN] = seen.ray.origin};
    all[RANGE_DISTANCE][0] = all[RANGE_DEPTH][0] = seen.geom < 0 ? -1 : seen.hit.distance;
    if (seen.geom >= 0) {
        all[RANGE_DIRECTION] = seen.ray.direction;
        all[RANGE_POINT] = seen.ray.origin + seen.hit.distance * seen.ray.direction;
        all[RANGE_NORMAL] = seen.hit.normal;
    }
    parts_pack(all, sensor->parts, RANGE_VECTOR_PARTS, values);
}
