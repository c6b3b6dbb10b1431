// The signed distance from a box or a cylinder, in its own axes.
#ifndef GEOMETRY_DISTANCE_SOLID_H
#define GEOMETRY_DISTANCE_SOLID_H

#include "src/geometry/shape.h"

// Both solids are bounded along three orthogonal directions: a box along its axes, a cylinder
// along the radius through the point and along its axis (and not at all around it).
typedef struct {
    mat3 outward;  // those directions, on the point's side
    vec3 excess;   // how far the point is beyond each bound; negative inside
    vec3 weights;  // the distance's unit gradient in the excesses
    double radius; // of the point about a cylinder's axis
    double distance;
} solid_distance;

// `point` is in the solid's axes.
static inline solid_distance solid_distance_at(shape_type type, vec3 size, vec3 point)
{
    solid_distance d = {0};
    int bound_count = 3;
    if (type == SHAPE_BOX) {
        const vec3 signs =
            vec3_make(point[0] > 0 ? 1 : -1, point[1] > 0 ? 1 : -1, point[2] > 0 ? 1 : -1);
        d.outward = mat3_diagonal(signs);
        d.excess = signs * point - size;
    } else {
        bound_count = 2;
        d.radius = sqrt(point[0] * point[0] + point[1] * point[1]);
        d.outward.x = d.radius < TINY ? -vec3_unit(0) : vec3_make(point[0], point[1], 0) / d.radius;
        d.outward.y = vec3_make(0, 0, point[2] > 0 ? 1 : -1);
        d.excess = vec3_make(d.radius - size[0], fabs(point[2]) - size[1], 0);
    }
    const vec3 beyond =
        vec3_make(larger(d.excess[0], 0), larger(d.excess[1], 0), larger(d.excess[2], 0));
    d.distance = wide_any(beyond != 0) ? vec3_norm(beyond) : 0; // a root is slow
    if (d.distance >= TINY) {
        d.weights = beyond / d.distance;
        return d;
    }
    int nearest = 0;
    for (int i = 1; i < bound_count; i++)
        if (d.excess[i] > d.excess[nearest]) nearest = i;
    d.weights = vec3_unit(nearest);
    d.distance = d.excess[nearest];
    return d;
}

#endif
