// The point where a vertex, an edge or a face of one convex shape meets one of another.
#ifndef GEOMETRY_CONTACT_FEATURE_H
#define GEOMETRY_CONTACT_FEATURE_H

#include "src/geometry/contact/convex.h"
#include "src/geometry/contact/touch.h"

// One, two or three vertices: a point, or the line or plane through them.
typedef struct {
    int count, ids[3];
} feature;

// The direction out of side 0 or 1, as a multiple of the normal.
static inline double side_sign(int side)
{
    return side ? -1 : 1;
}

// The two have four vertices at most.
static inline feature_pair feature_pair_make(feature first, feature second)
{
    feature_pair pair = {{0}, {first.count, second.count}};
    for (int i = 0; i < first.count; i++) pair.ids[i] = first.ids[i];
    for (int i = 0; i < second.count; i++) pair.ids[first.count + i] = second.ids[i];
    return pair;
}

static inline const uint16_t *feature_pair_ids(const feature_pair *pair, int side)
{
    return pair->ids + (side ? pair->counts[0] : 0);
}

// A pair of features, seen along a normal. Each side's point starts at its first vertex and
// slides along its edges, until the gap between the two has as little across the normal as it can.
typedef struct {
    vec3 points[2];
    vec3 edges[2];    // from a side's first vertex to its others; zero where there are fewer
    double slides[2]; // along each edge, as a share of it
    int edge_count, edge_sides[2];
    double inverse[3]; // 00, 01 and 11 of the inverse Gram matrix of the edges across the normal
    bool is_regular;   // otherwise the edges look parallel, and nothing slides
} feature_span;

// `leans` are the directions that place curved vertices: the normal and its negative, when settled.
feature_span feature_span_at(const collider *const sides[2], const feature_pair *pair, vec3 normal,
                             const vec3 leans[2]);

static inline feature_span feature_span_along(const collider *const sides[2],
                                              const feature_pair *pair, vec3 normal)
{
    return feature_span_at(sides, pair, normal, (vec3[]){normal, -normal});
}

// Solves the Gram system for the edges' shares of `along_edges`.
static inline void feature_span_solve(const feature_span *span, const double along_edges[2],
                                      double shares[2])
{
    shares[0] = span->inverse[0] * along_edges[0] + span->inverse[1] * along_edges[1];
    shares[1] = span->inverse[1] * along_edges[0] + span->inverse[2] * along_edges[1];
}

// The normal that two features define is orthogonal to their edges, and their gap lies along it.
// A further gap g would turn it by `compliance` g: the inverse of curvature plus distance, on the
// directions that the edges leave free. Returns false, and zero, where that is not positive.
bool feature_compliance(const feature_span *span, mat3 curvature, vec3 normal, mat3 *compliance);

// The curvature of both sides together.
mat3 feature_curvature(const collider *const sides[2], const feature_pair *pair, vec3 normal,
                       const vec3 leans[2]);

// The touch of the features `meeting`, along the normal that those of `basis` define.
touch feature_touch(const collider *const sides[2], feature_pair meeting, feature_pair basis,
                    vec3 normal);

#endif
