#include "src/coupling/faces.h"

#include "src/math/inlining.h"
#include "src/math/wide_vec3.h"

typedef struct {
    wide distance; // [m] from the plane of the face that the point is farthest before
    wide_vec3 normal;
    wide_mask is_over; // that face, and not beside it
} face_quartet;

// Of equal faces the first counts, as in solid_distance_at.
INLINED face_quartet box_faces(const wide_vec3 axes[3], vec3 size, wide_vec3 offset)
{
    face_quartet q = {wide_splat(-INFINITY), .normal = axes[0]};
    wide second = q.distance, side = wide_splat(1);
    UNROLLED_UP_TO(3)
    for (int k = 0; k < 3; k++) {
        const wide along = wide_vec3_dot(axes[k], offset), excess = wide_absolute(along) - size[k];
        const wide_mask is_farther = excess > q.distance;
        second = wide_larger(second, wide_smaller(excess, q.distance));
        q.distance = wide_larger(q.distance, excess);
        side = wide_select(is_farther, along, side);
        q.normal = (wide_vec3){wide_select(is_farther, axes[k].x, q.normal.x),
                               wide_select(is_farther, axes[k].y, q.normal.y),
                               wide_select(is_farther, axes[k].z, q.normal.z)};
    }
    q.normal = wide_vec3_scale(wide_select(side > 0, wide_splat(1), wide_splat(-1)), q.normal);
    q.is_over = second <= 0;
    return q;
}

face_points faces_find(const collider *target, const vec3 *points, int count, double reach,
                       double *distances, vec3 *normals)
{
    const shape s = target->shape;
    const bool is_box = target->type == SHAPE_BOX;
    const wide_vec3 axes[3] = {wide_vec3_splat(s.axes.x), wide_vec3_splat(s.axes.y),
                               wide_vec3_splat(s.axes.z)};
    face_points made = {0};
    int i = 0;
    for (; i + WIDE_LANES <= count; i += WIDE_LANES) {
        const vec3 *x = points + i;
        const wide_vec3 offset = wide_vec3_from(wide_vec3_of(x[0], x[1], x[2], x[3]), s.position);
        const face_quartet q =
            is_box ? box_faces(axes, s.size, offset)
                   : (face_quartet){wide_vec3_dot(axes[2], offset), axes[2], ~(wide_mask){0}};
        const uint64_t near = wide_bits(q.distance <= reach), over = wide_bits(q.is_over);
        if (!near) continue;
        made.found |= (near & over) << i;
        made.open |= (near & ~over) << i;
        wide_store(distances + i, q.distance);
        wide rows[WIDE_LANES] = {q.normal.x, q.normal.y, q.normal.z};
        wide_transpose(rows);
        for (int lane = 0; lane < WIDE_LANES; lane++) normals[i + lane] = rows[lane];
    }
    for (; i < count; i++) made.open |= (uint64_t)1 << i;
    return made;
}
