#include "adjoint/geometry/triangle.h"

#include "adjoint/math/vec3.h"

vec3 triangle_closest_adjoint(const triangle *t, const triangle_foot *foot, double distance_bar,
                              vec3 direction_bar, triangle *t_bar)
{
    const vec3 *corners = t->corners;
    const vec3 turn_bar = vec3_reject(direction_bar, foot->direction);
    vec3 offset_bar = distance_bar * foot->direction;
    if (foot->part == WHOLE_FACE) {
        const vec3 area_bar = turn_bar / vec3_dot(triangle_area(t), foot->direction);
        for (int k = 0; k < 3; k++)
            t_bar->corners[k] += vec3_cross(area_bar, corners[(k + 2) % 3] - corners[(k + 1) % 3]);
    } else if (foot->part >= FIRST_EDGE) {
        // The direction stays orthogonal to the edge, and so tilts with it.
        const int k = foot->part - FIRST_EDGE, next = (k + 1) % 3;
        const vec3 edge = corners[next] - corners[k];
        const double tilt_bar = vec3_dot(turn_bar, edge) / vec3_dot(edge, edge);
        t_bar->corners[k] += tilt_bar * foot->direction;
        t_bar->corners[next] -= tilt_bar * foot->direction;
        offset_bar += (turn_bar - tilt_bar * edge) / foot->distance;
    } else {
        offset_bar += turn_bar / foot->distance;
    }
    for (int k = 0; k < 3; k++) t_bar->corners[k] -= foot->weights[k] * offset_bar;
    return offset_bar;
}
