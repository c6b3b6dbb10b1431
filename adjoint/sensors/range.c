#include "adjoint/sensors/range.h"

#include "adjoint/geometry/ray.h"
#include "adjoint/rigid/collision.h"
#include "adjoint/sensors/frame.h"
#include "adjoint/sensors/parts.h"
#include "src/sensors/range.h"

static void hit_adjoint(const sensed_scene *scene, const sighting *seen, const ray_hit *hit_bar,
                        ray *ray_bar, const dynamics_bar *d_bar)
{
    const rigid_system *system = scene->system;
    const kinematics *placed = &scene->dynamics.placed;
    const collider target = geom_collider(system, placed, seen->geom);
    collider_bar target_bar = geom_collider_bar(system->model, seen->geom, d_bar->system);
    ray_cast_adjoint(&target, seen->ray, &seen->hit, hit_bar, ray_bar, &target_bar.shape,
                     target_bar.field);
    geom_collider_adjoint(system, placed, seen->geom, &target, &target_bar.shape, &d_bar->placed,
                          d_bar->system);
}

void rangefinder_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                         const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const sighting seen = sighting_of(scene, sensor->object);
    vec3 all_bar[RANGE_PART_COUNT] = {0};
    parts_pack_adjoint(all_bar, sensor->parts, RANGE_VECTOR_PARTS, values_bar);
    ray ray_bar = {all_bar[RANGE_ORIGIN], VEC3_ZERO};
    if (seen.geom >= 0) {
        const vec3 point_bar = all_bar[RANGE_POINT];
        const ray_hit hit_bar = {.distance = all_bar[RANGE_DISTANCE][0] + all_bar[RANGE_DEPTH][0] +
                                             vec3_dot(point_bar, seen.ray.direction),
                                 .normal = all_bar[RANGE_NORMAL]};
        ray_bar.origin += point_bar;
        ray_bar.direction = all_bar[RANGE_DIRECTION] + seen.hit.distance * point_bar;
        hit_adjoint(scene, &seen, &hit_bar, &ray_bar, &scene_bar->dynamics);
    }
    object_pose_adjoint(scene, sensor->object, ray_bar.origin,
                        vec3_cross(seen.ray.direction, ray_bar.direction), scene_bar);
}
