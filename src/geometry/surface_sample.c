// Fibonacci lattices: sample k has the share (k + 1/2) / count of the area before it, and lies the
// golden ratio's k-th multiple of the way across.
#include "src/geometry/surface_sample.h"

#define GOLDEN 0.61803398874989484820

// Of a box or a hull, as shares of the size: a rectangle, or a triangle.
typedef struct {
    vec3 corner, edges[2];
} facet;

typedef struct {
    int face, triangle;
} facet_cursor;

static bool next_facet(const collider *target, facet_cursor *at, facet *found)
{
    if (target->type == SHAPE_BOX) {
        const int axis = at->face / 2;
        if (axis == 3) return false;
        const vec3 u = vec3_unit((axis + 1) % 3), v = vec3_unit((axis + 2) % 3);
        *found = (facet){(at->face++ % 2 ? 1.0 : -1.0) * vec3_unit(axis) - u - v, {2 * u, 2 * v}};
        return true;
    }
    const hull *h = target->hull;
    if (at->face == h->face_count) return false;
    int corners[3];
    hull_fan_triangle(h, at->face, at->triangle++, corners);
    if (at->triangle == hull_fan_count(h, at->face)) *at = (facet_cursor){at->face + 1, 0};
    const vec3 first = h->vertices[corners[0]];
    *found = (facet){first, {h->vertices[corners[1]] - first, h->vertices[corners[2]] - first}};
    return true;
}

static double facet_area(const collider *target, const facet *f)
{
    const vec3 size = target->shape.size;
    return vec3_norm(vec3_cross(size * f->edges[0], size * f->edges[1])) /
           (target->type == SHAPE_BOX ? 1 : 2);
}

double surface_area(const collider *target)
{
    const vec3 size = target->shape.size;
    const double power = 1.6075; // Thomsen's
    double sum = 0;
    switch (target->type) {
    case SHAPE_SPHERE: return 4 * PI * size[0] * size[0];
    case SHAPE_CAPSULE: return 4 * PI * size[0] * (size[0] + size[1]);
    case SHAPE_CYLINDER: return 2 * PI * size[0] * (size[0] + 2 * size[1]);
    case SHAPE_ELLIPSOID:
        for (int k = 0; k < 3; k++) sum += pow(size[k] * size[(k + 1) % 3], power) / 3;
        return 4 * PI * pow(sum, 1 / power);
    default: break;
    }
    facet f;
    for (facet_cursor at = {0}; next_facet(target, &at, &f);) sum += facet_area(target, &f);
    return sum;
}

static void fill_facets(const collider *target, int count, surface_sample *samples)
{
    const double each = surface_area(target) / count;
    double before = 0;
    int k = 0;
    facet f;
    for (facet_cursor at = {0}; next_facet(target, &at, &f); before += facet_area(target, &f))
        for (; k < count && (k + 0.5) * each < before + facet_area(target, &f); k++) {
            const double along = ((k + 0.5) * each - before) / facet_area(target, &f);
            const double across = fmod((k + 0.5) * GOLDEN, 1);
            const vec3 offset =
                target->type == SHAPE_BOX
                    ? along * f.edges[0] + across * f.edges[1]
                    : sqrt(along) * (across * f.edges[0] + (1 - across) * f.edges[1]);
            samples[k] = (surface_sample){f.corner + offset, 0, each};
        }
}

// `height` goes from -1 to 1 in step with the area, as on a sphere or a tube.
static surface_sample round_sample(const collider *target, double height, double angle)
{
    const double radius = target->shape.size[0], half = target->shape.size[1];
    double end = 0, z = height, across = sqrt(1 - z * z);
    if (target->type == SHAPE_CAPSULE) {
        const double middle = clamp(height * (radius + half), -half, half);
        end = half > 0 ? middle / half : 0;
        z = clamp((height * (radius + half) - middle) / radius, -1, 1);
        across = sqrt(1 - z * z);
    } else if (target->type == SHAPE_CYLINDER) {
        const double whole = half + radius / 2;
        z = clamp(height * whole / half, -1, 1);
        across = sqrt(smaller((1 - fabs(height)) * whole / (radius / 2), 1));
    }
    return (surface_sample){vec3_make(across * cos(angle), across * sin(angle), z), end, 0};
}

void surface_sample_fill(const collider *target, int count, surface_sample *samples)
{
    if (target->type >= SHAPE_BOX) {
        fill_facets(target, count, samples);
        return;
    }
    const vec3 size = target->shape.size;
    const vec3 stretch = wide_permute(size, 1, 2, 0, 3) * wide_permute(size, 2, 0, 1, 3);
    for (int k = 0; k < count; k++) {
        samples[k] = round_sample(target, (2 * k + 1.0) / count - 1, 2 * PI * GOLDEN * k);
        samples[k].area =
            (target->type == SHAPE_ELLIPSOID ? 4 * PI * vec3_norm(stretch * samples[k].share)
                                             : surface_area(target)) /
            count;
    }
}
