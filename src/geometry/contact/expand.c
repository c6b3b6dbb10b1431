#include "src/geometry/contact/simplex.h"

// Only curved shapes that are deep in each other fill these, and Newton's method goes on from
// there.
enum { MOST_CORNERS = 128, MOST_FACETS = 2 * MOST_CORNERS };

typedef struct {
    vec3 normal;
    double depth;
    int corners[3];
} facet;

typedef struct {
    difference corners[MOST_CORNERS];
    facet facets[MOST_FACETS];
    int corner_count, facet_count;
    double noise; // [m] a point must be this far beyond a facet to see it
} polytope;

typedef struct {
    int from, to;
} rim_edge;

// A unit direction out of the simplex's point, line or plane.
static vec3 direction_across(const simplex *s, int attempt)
{
    const vec3 base = s->corners[0].point;
    if (s->count == 1) return vec3_unit(attempt);
    const vec3 edge = s->corners[1].point - base;
    const vec3 other = s->count == 2 ? vec3_unit(attempt) : s->corners[2].point - base;
    const vec3 across = vec3_cross(edge, other);
    const double length = vec3_norm(across);
    return length > 1e-8 * vec3_norm(edge) * vec3_norm(other) ? across / length : VEC3_ZERO;
}

// Adds corners until there are four. Where the set is flat, gives its normal and returns false.
static bool inflate(const collider *const sides[2], double noise, simplex *s, vec3 *normal)
{
    while (s->count < 4) {
        double most = -INFINITY;
        for (int attempt = 0; attempt < (s->count < 3 ? 6 : 2); attempt++) {
            const vec3 direction = direction_across(s, attempt / 2) * (attempt % 2 ? -1. : 1.);
            if (vec3_dot(direction, direction) == 0) continue;
            const difference d = difference_support(sides, direction);
            const double height = vec3_dot(d.point - s->corners[0].point, direction);
            if (!(height > most)) continue;
            most = height;
            s->corners[s->count] = d;
            *normal = direction;
        }
        if (!(most > noise)) return false;
        s->weights[s->count++] = 0;
    }
    return true;
}

static bool add_facet(polytope *p, int a, int b, int c)
{
    const vec3 base = p->corners[a].point;
    const vec3 area = vec3_cross(p->corners[b].point - base, p->corners[c].point - base);
    const double length = vec3_norm(area);
    if (!(length > p->noise * p->noise) || p->facet_count == MOST_FACETS) return false;
    const vec3 normal = area / length;
    p->facets[p->facet_count++] = (facet){normal, vec3_dot(normal, base), {a, b, c}};
    return true;
}

static bool start_polytope(polytope *p, const simplex *s)
{
    memcpy(p->corners, s->corners, sizeof s->corners);
    p->corner_count = 4;
    p->facet_count = 0;
    const vec3 base = s->corners[0].point;
    const vec3 area = vec3_cross(s->corners[1].point - base, s->corners[2].point - base);
    const int b = vec3_dot(area, s->corners[3].point - base) < 0 ? 1 : 2, c = 3 - b;
    return add_facet(p, 0, b, c) && add_facet(p, 0, 3, b) && add_facet(p, b, 3, c) &&
           add_facet(p, c, 3, 0);
}

// An edge of two removed facets is met once in each direction, and is not on the hole's rim.
static int toggle_edge(rim_edge *rim, int count, int from, int to)
{
    for (int i = 0; i < count; i++)
        if (rim[i].from == to && rim[i].to == from) {
            rim[i] = rim[count - 1];
            return count - 1;
        }
    rim[count] = (rim_edge){from, to};
    return count + 1;
}

static bool borders_hole(const facet *f, const rim_edge *rim, int count)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            if (rim[i].to == f->corners[k] && rim[i].from == f->corners[(k + 1) % 3]) return true;
    return false;
}

// Replaces the facets that see the corner by a cone to it. The hole grows from `first`, so that
// round-off cannot open a second one. Returns false if the cone is not sound.
static bool add_corner(polytope *p, const facet *first, difference corner)
{
    rim_edge rim[3 * MOST_FACETS];
    int rim_count = 0;
    for (int f = 0; f < p->facet_count; f++) {
        const facet *seen = &p->facets[f];
        if (!(vec3_dot(seen->normal, corner.point) - seen->depth > p->noise)) continue;
        if (rim_count ? !borders_hole(seen, rim, rim_count)
                      : memcmp(seen->corners, first->corners, sizeof seen->corners) != 0)
            continue;
        for (int k = 0; k < 3; k++)
            rim_count = toggle_edge(rim, rim_count, seen->corners[k], seen->corners[(k + 1) % 3]);
        p->facets[f] = p->facets[--p->facet_count];
        f = -1; // one that was passed over may border the hole now
    }
    p->corners[p->corner_count++] = corner;
    for (int i = 0; i < rim_count; i++)
        if (!add_facet(p, rim[i].from, rim[i].to, p->corner_count - 1)) return false;
    return rim_count > 0;
}

static wide facet_weights(const polytope *p, const facet *f)
{
    const wide weights =
        triangle_weights(p->corners[f->corners[0]].point, p->corners[f->corners[1]].point,
                         p->corners[f->corners[2]].point, f->normal);
    return weights / wide_sum(weights);
}

static double least_weight(const polytope *p, const facet *f)
{
    const wide weights = facet_weights(p, f);
    return smaller(weights[0], smaller(weights[1], weights[2]));
}

// Of several facets in one plane, the one that the origin projects into.
static facet nearest_facet(const polytope *p)
{
    const facet *best = p->facets;
    for (const facet *f = best + 1; f < p->facets + p->facet_count; f++) {
        if (f->depth > best->depth + p->noise) continue;
        if (f->depth < best->depth - p->noise || least_weight(p, f) > least_weight(p, best))
            best = f;
    }
    return *best;
}

double simplex_expand(const collider *const sides[2], double tolerance, simplex *s, vec3 *normal)
{
    polytope p;
    p.noise = 1e-14 * (convex_pair_scale(sides) + vec3_norm(sides[0]->shape.position));
    *normal = vec3_unit(0);
    // A sliver is begun again from one corner. The polytope then grows over the origin.
    for (bool is_fresh = false; !inflate(sides, p.noise, s, normal) || !start_polytope(&p, s);
         is_fresh = true) {
        s->weights[0] = s->count = 1;
        if (is_fresh) return 0;
    }
    facet best = nearest_facet(&p);
    while (p.corner_count < MOST_CORNERS) {
        const difference corner = difference_support(sides, best.normal);
        const double gain = vec3_dot(corner.point, best.normal) - best.depth;
        if (!(gain > tolerance + p.noise) || !add_corner(&p, &best, corner)) break;
        const facet next = nearest_facet(&p);
        if (next.depth < best.depth - tolerance - 4 * p.noise) break; // round-off has dented it
        best = next;
    }
    const wide weights = facet_weights(&p, &best);
    s->count = 3;
    for (int k = 0; k < 3; k++) {
        s->corners[k] = p.corners[best.corners[k]];
        s->weights[k] = weights[k];
    }
    *normal = best.normal;
    return best.depth;
}
