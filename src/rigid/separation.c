#include "src/rigid/separation.h"

#include "src/geometry/contact/collide.h"

bool separation_find(const rigid_system *system, const kinematics *placed, int a, int b,
                     double cutoff, arena *scratch, found_separation *found)
{
    const geom_pair geoms = geom_pair_make(system->model->scene, a, b, -1);
    *found = (found_separation){
        .value.distance = cutoff, .is_swapped = geoms.first != a, .geoms = geoms};
    const collider first = geom_collider(system, placed, geoms.first);
    const collider second = geom_collider(system, placed, geoms.second);
    const arena_mark mark = arena_position(scratch);
    found->is_within = shapes_can_meet(first.type, second.type) &&
                       collide_nearest(&first, &second, cutoff, scratch, &found->point);
    if (scratch->failed) return false;
    arena_rewind(scratch, mark);
    if (!found->is_within) return true;
    const touch *point = &found->point;
    const vec3 normal = found->is_swapped ? -point->normal : point->normal;
    const vec3 half = point->distance / 2 * normal;
    found->value =
        (separation){point->distance, normal, point->position - half, point->position + half};
    return true;
}
