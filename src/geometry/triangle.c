#include "src/geometry/triangle.h"

// Squared distances cannot tell parts apart within 1e-8 of the distance. There the face wins over
// an edge and an edge over a corner, so that a seam in a flat side has no curvature.
#define SEAM 1e-7
#define ROUND_OFF 1e-13

double triangle_slimness(const triangle *t)
{
    double square = 0;
    for (int k = 0; k < 3; k++) {
        const vec3 edge = t->corners[(k + 1) % 3] - t->corners[k];
        square = larger(square, vec3_dot(edge, edge));
    }
    return square > 0 ? vec3_norm(triangle_area(t)) / square : 0;
}

// Leaves the direction as long as the distance.
static triangle_foot edge_closest(const triangle *t, int k, vec3 point)
{
    const int next = (k + 1) % 3;
    const vec3 edge = t->corners[next] - t->corners[k], apart = point - t->corners[k];
    const double square = vec3_dot(edge, edge), along = vec3_dot(apart, edge) / square;
    const double share = clamp(along, 0, 1), beyond = along - share;
    const vec3 across = apart - along * edge;
    const bool is_edge = beyond * beyond * square <= SEAM * SEAM * vec3_dot(across, across);
    const vec3 offset = is_edge ? across : apart - share * edge;
    return (triangle_foot){is_edge ? FIRST_EDGE + k : FIRST_CORNER + (share > 0 ? next : k),
                           (1 - share) * vec3_unit(k) + share * vec3_unit(next), offset,
                           vec3_norm(apart - share * edge)};
}

triangle_foot triangle_closest(const triangle *t, vec3 point)
{
    const vec3 area = triangle_area(t);
    const double inverse = 1 / vec3_norm(area);
    const vec3 normal = inverse * area;
    const double height = vec3_dot(point - t->corners[0], normal);
    triangle_foot face = {WHOLE_FACE, VEC3_ZERO, height < 0 ? -normal : normal, fabs(height)};
    triangle_foot rim = {.distance = INFINITY};
    for (int k = 0; k < 3; k++) {
        const vec3 edge = t->corners[(k + 1) % 3] - t->corners[k];
        const double weight = inverse * vec3_dot(vec3_cross(edge, point - t->corners[k]), normal);
        face.weights[(k + 2) % 3] = weight;
        if (weight >= 0) continue;
        const triangle_foot foot = edge_closest(t, k, point);
        if (foot.distance < rim.distance) rim = foot;
    }
    if (isinf(rim.distance)) return face;
    const double size = vec3_norm(t->corners[1] - t->corners[0]) + vec3_norm(point);
    if (vec3_norm(vec3_reject(rim.direction, normal)) <= SEAM * face.distance + ROUND_OFF * size)
        return face;
    rim.direction = vec3_normalize(rim.direction);
    return rim;
}
