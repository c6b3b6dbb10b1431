#include "adjoint/sph/boundary.h"

#include "adjoint/geometry/distance.h"
#include "adjoint/math/spatial.h"
#include "adjoint/sph/boundary_law.h"
#include "src/base/parallel.h"

bool boundary_bar_start(const sph_boundary *boundary, environs_bar *around,
                        const obstacle_set_bar *obstacles, arena *scratch, sph_boundary_bar *bar)
{
    *bar = (sph_boundary_bar){ARENA_ZEROED(scratch, boundary_terms, boundary->count),
                              ARENA_ZEROED(scratch, vec3, boundary->count),
                              ARENA_ZEROED(scratch, boundary_touch_bar, boundary->touch_room),
                              around, .obstacles = obstacles};
    return bar->terms && bar->positions && bar->touches;
}

typedef struct {
    const sph_boundary *boundary;
    const sph_boundary_bar *bar;
    vec3 *positions_bar;
} weighing_bar;

// All that adds to no obstacle.
static void weigh_points_adjoint(const void *context, int first, int end)
{
    const weighing_bar *w = context;
    for (int p = first; p < end; p++) {
        const boundary_point *point = &w->boundary->points[p];
        boundary_touch_bar *touches_bar = touches_bar_of(w->boundary, w->bar, p);
        boundary_weigh_adjoint(w->boundary, point, &w->bar->terms[p], touches_bar);
        vec3 position_bar = w->bar->positions[p];
        for (int k = 0; k < point->touch_count; k++)
            if (point->touches[k].solid < 0)
                position_bar +=
                    touches_bar[k].distance / w->boundary->spacing * point->touches[k].normal;
        w->positions_bar[point->slot] += position_bar;
    }
}

// Returns the position's cotangent.
static vec3 obstacle_touch_adjoint(const sph_boundary *boundary, const boundary_touch *touch,
                                   vec3 position, const boundary_touch_bar *touch_bar,
                                   const obstacle_set_bar *bar)
{
    const obstacle *target = &boundary->obstacles->items[touch->solid];
    const carrier *owner = &boundary->obstacles->carriers[target->carrier];
    obstacle_bar *target_bar = &bar->items[touch->solid];
    carrier *owner_bar = &bar->carriers[target->carrier];
    target_bar->is_touched = true;
    const vec3 arm_bar = spatial_velocity_at_adjoint(owner->start_motion, position - owner->center,
                                                     touch_bar->velocity, &owner_bar->start_motion);
    owner_bar->center -= arm_bar;
    const surface_distance found = {touch->distance * boundary->spacing, touch->normal,
                                    touch->triangle};
    return arm_bar + distance_find_adjoint(&target->collider, position, &found,
                                           touch_bar->distance / boundary->spacing,
                                           touch_bar->normal, &target_bar->shape,
                                           target_bar->field);
}

void boundary_find_adjoint(const sph_boundary *boundary, const sph_boundary_bar *bar, int threads,
                           vec3 *positions_bar)
{
    parallel_for(threads, boundary->count, weigh_points_adjoint,
                 &(weighing_bar){boundary, bar, positions_bar});
    if (!boundary->obstacles || !boundary->obstacles->count) return;
    for (int p = 0; p < boundary->count; p++) {
        const boundary_point *point = &boundary->points[p];
        const boundary_touch_bar *touches_bar = touches_bar_of(boundary, bar, p);
        for (int k = 0; k < point->touch_count; k++)
            if (point->touches[k].solid >= 0)
                positions_bar[point->slot] += obstacle_touch_adjoint(
                    boundary, &point->touches[k], boundary->positions[point->slot], &touches_bar[k],
                    bar->obstacles);
    }
}
