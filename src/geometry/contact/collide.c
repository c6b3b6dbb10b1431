#include "src/geometry/contact/collide.h"

#include "src/geometry/contact/touch_terrain.h"

// Whether the other's bounding box is beyond a face of this one's.
static bool is_beyond_box(const collider *c, const collider *other, double reach)
{
    const mat3 axes = c->shape.axes, turned = other->shape.axes;
    const mat3 spread = {wide_absolute(mat3_apply_transposed(axes, turned.x)),
                         wide_absolute(mat3_apply_transposed(axes, turned.y)),
                         wide_absolute(mat3_apply_transposed(axes, turned.z))};
    const double radius = convex_radius(other);
    const vec3 core = convex_extent(other) - vec3_make(radius, radius, radius);
    const vec3 apart = mat3_apply_transposed(axes, other->shape.position - c->shape.position);
    const vec3 gaps = wide_absolute(apart) - convex_extent(c) - mat3_apply(spread, core);
    return larger(gaps[0], larger(gaps[1], gaps[2])) > reach + radius;
}

touch_list collide_searching(const collider *first, const collider *second, double reach,
                             arena *scratch, touch room[MOST_MANIFOLD_POINTS])
{
    if (first->type == SHAPE_HEIGHT_FIELD) return touch_terrain(first, second, reach, scratch);
    if (first->type != SHAPE_PLANE && is_beyond_box(second, first, reach))
        return (touch_list){room, 0};
    const arena_mark mark = arena_position(scratch);
    const int count = touch_convex((const collider *[]){first, second}, reach, scratch, room);
    if (!scratch->failed) arena_rewind(scratch, mark);
    return (touch_list){room, count};
}

bool collide_nearest(const collider *first, const collider *second, double reach, arena *scratch,
                     touch *nearest)
{
    if (first->type == SHAPE_HEIGHT_FIELD)
        return touch_terrain_nearest(first, second, reach, scratch, nearest);
    if (!touch_has_closed_form(first->type, second->type))
        return touch_convex_nearest((const collider *[]){first, second}, reach, scratch, nearest);
    // A closed form may stop at its first few points, so ask again for a nearer one.
    for (bool is_found = false;; is_found = true) {
        touch room[MOST_MANIFOLD_POINTS];
        const touch_list found = collide(first, second, reach, scratch, room);
        const touch *deepest = touches_deepest(found.items, found.count);
        if (!deepest || (is_found && deepest->distance >= nearest->distance)) return is_found;
        *nearest = *deepest;
        if (found.count == 1) return true;
        reach = nearest->distance - TINY;
    }
}
