#include "src/geometry/contact/manifold.h"

// A later candidate must be this many times as far to win, so that round-off breaks no ties.
static const double CLEARLY = 1.01;

// Whether the candidates, in their order, are a convex polygon with no needless corner.
static bool is_outline(const manifold *m)
{
    const touch *c = m->candidates;
    double turn = 0;
    for (int a = m->count - 2, b = m->count - 1, i = 0; i < m->count; a = b, b = i++) {
        const vec3 across = vec3_cross(m->normal, c[i].position - c[a].position);
        const double bulge = vec3_dot(c[b].position - c[a].position, across);
        if (!(bulge * bulge > PATCH_SLOP * PATCH_SLOP * vec3_dot(across, across)) ||
            bulge * turn < 0)
            return false;
        turn = bulge;
    }
    return true;
}

// Across the normal; -1 if none is farther than `least`.
static int farthest_from(const manifold *m, vec3 point, double least)
{
    int best = -1;
    for (int i = 0; i < m->count; i++) {
        const double length = vec3_norm(vec3_reject(m->candidates[i].position - point, m->normal));
        if (!(length > least)) continue;
        least = CLEARLY * length;
        best = i;
    }
    return best;
}

// Inserts the candidate that is farthest outside the ring, unless all are within the slop of it.
static bool widen(const manifold *m, int *ring, int count)
{
    int best = -1, after = 0;
    double least = PATCH_SLOP;
    for (int k = 0; k < count; k++) {
        const vec3 start = m->candidates[ring[k]].position;
        const vec3 end = m->candidates[ring[k + 1 < count ? k + 1 : 0]].position;
        const vec3 outward = vec3_normalize(vec3_cross(end - start, m->normal));
        for (int i = 0; i < m->count; i++) {
            const double beyond = vec3_dot(m->candidates[i].position - start, outward);
            if (!(beyond > least)) continue;
            bool is_new = true;
            for (int j = 0; j < count; j++) is_new &= ring[j] != i;
            if (!is_new) continue;
            least = CLEARLY * beyond;
            best = i;
            after = k;
        }
    }
    if (best < 0) return false;
    for (int k = count; k > after + 1; k--) ring[k] = ring[k - 1];
    ring[after + 1] = best;
    return true;
}

int manifold_outline(const manifold *m, int most, touch *touches)
{
    if (m->count < 2 || (m->count > 2 && m->count <= most && is_outline(m))) {
        for (int i = 0; i < m->count; i++) touches[i] = m->candidates[i];
        return m->count;
    }
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < m->count; i++) sum += m->candidates[i].position;
    int ring[MOST_OUTLINE_POINTS] = {farthest_from(m, sum / (double)m->count, -1)}, count = 1;
    if (ring[0] < 0) return 0;
    ring[1] = farthest_from(m, m->candidates[ring[0]].position, PATCH_SLOP);
    if (ring[1] >= 0)
        for (count = 2; count < most && widen(m, ring, count);) count++;
    for (int k = 0; k < count; k++) touches[k] = m->candidates[ring[k]];
    return count;
}
