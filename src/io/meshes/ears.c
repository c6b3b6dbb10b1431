// Cuts a polygon in space by its ears, which also works where it is concave or a little warped.
#include "src/io/meshes/draft.h"
#include "src/math/vec3.h"

typedef struct {
    const double *points;
    int *corners, count;
    vec3 normal;
} ring;

static vec3 corner_at(const ring *r, int place)
{
    return vec3_load(r->points + 3 * (size_t)r->corners[(place + r->count) % r->count]);
}

static double turn(const ring *r, vec3 a, vec3 b, vec3 c)
{
    return vec3_dot(r->normal, vec3_cross(b - a, c - a));
}

// A convex corner whose triangle holds no other. One within round-off of its far edge counts as
// held, or the rest of the polygon would have a flat triangle.
static bool is_ear(const ring *r, int place)
{
    const vec3 a = corner_at(r, place - 1), b = corner_at(r, place), c = corner_at(r, place + 1);
    const double least = 1e-6 * vec3_norm(r->normal) * vec3_dot(c - a, c - a);
    if (turn(r, a, b, c) <= least) return false;
    for (int i = 2; i < r->count - 1; i++) {
        const vec3 p = corner_at(r, place + i);
        if (turn(r, a, b, p) > 0 && turn(r, b, c, p) > 0 && turn(r, c, a, p) > -least) return false;
    }
    return true;
}

// The one with the shortest cut. Near ties go to the first, so that a regular grid is cut one way.
static int best_ear(const ring *r)
{
    int best = 1;
    double shortest = INFINITY;
    for (int place = 1; place <= r->count; place++) {
        const double length = vec3_norm(corner_at(r, place + 1) - corner_at(r, place - 1));
        if (length >= 0.999 * shortest || !is_ear(r, place)) continue;
        best = place % r->count;
        shortest = length;
    }
    return best;
}

void cut_polygon(const double *points, int *corners, int count, int *triangles)
{
    ring r = {points, corners, count, {0}};
    const vec3 first = corner_at(&r, 0);
    for (int i = 2; i < count; i++)
        r.normal += vec3_cross(corner_at(&r, i - 1) - first, corner_at(&r, i) - first);
    for (; r.count >= 3; r.count--) {
        const int ear = r.count > 3 ? best_ear(&r) : 1;
        for (int i = -1; i <= 1; i++) *triangles++ = corners[(ear + i + r.count) % r.count];
        memmove(corners + ear, corners + ear + 1, sizeof *corners * (size_t)(r.count - ear - 1));
    }
}
