#include "adjoint/geometry/embedding.h"

#include "src/geometry/triangle.h"

// Of the unit normal n = a / |a|, where a = x0 x x1 + x1 x x2 + x2 x x0.
static void normal_adjoint(const int corners[3], const double *vertices, vec3 normal_bar,
                           double *vertices_bar)
{
    triangle base;
    for (int k = 0; k < 3; k++) base.corners[k] = vec3_load(vertices + 3 * (size_t)corners[k]);
    const vec3 area = triangle_area(&base);
    const double size = vec3_norm(area);
    if (!(size > 0)) return;
    const vec3 area_bar = vec3_reject(normal_bar, area / size) / size;
    for (int k = 0; k < 3; k++)
        vec3_add_to(vertices_bar + 3 * (size_t)corners[k],
                    vec3_cross(base.corners[(k + 1) % 3] - base.corners[(k + 2) % 3], area_bar));
}

void embedding_place_adjoint(const embedding *skin, const cell_mesh *carrier,
                             const double *vertices, const double *points_bar, double *vertices_bar)
{
    const int corner_count = cell_corners(carrier->type);
    for (size_t i = 0; i < (size_t)skin->surface.vertex_count; i++) {
        const double *weights = skin->weights + 4 * i;
        const int *corners = carrier->cells + (size_t)corner_count * skin->cells[i];
        const vec3 point_bar = vec3_load(points_bar + 3 * i);
        for (int k = 0; k < corner_count; k++)
            vec3_add_to(vertices_bar + 3 * (size_t)corners[k], weights[k] * point_bar);
        if (carrier->type == CELL_TRIANGLE)
            normal_adjoint(corners, vertices, weights[3] * point_bar, vertices_bar);
    }
}
