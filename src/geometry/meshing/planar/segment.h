// Points, segments and boxes in the plane.
#ifndef GEOMETRY_MESHING_PLANAR_SEGMENT_H
#define GEOMETRY_MESHING_PLANAR_SEGMENT_H

#include <math.h>
#include <stdbool.h>

#include "src/geometry/predicates.h"
#include "src/math/vec3.h"

typedef struct {
    double x, y;
} vec2;

typedef struct {
    vec2 from, to;
} segment2;

typedef struct {
    vec2 low, high;
} box2;

static inline vec2 vec2_sub(vec2 a, vec2 b)
{
    return (vec2){a.x - b.x, a.y - b.y};
}

// a + scale b
static inline vec2 vec2_along(vec2 a, double scale, vec2 b)
{
    return (vec2){a.x + scale * b.x, a.y + scale * b.y};
}

static inline double vec2_dot(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double vec2_distance_squared(vec2 a, vec2 b)
{
    return vec2_dot(vec2_sub(a, b), vec2_sub(a, b));
}

// Exact: 1 if c is on the left of the line from a to b, and -1 if on its right.
static inline int vec2_turn(vec2 a, vec2 b, vec2 c)
{
    return orient2d((double[]){a.x, a.y}, (double[]){b.x, b.y}, (double[]){c.x, c.y});
}

static inline vec2 segment2_span(segment2 s)
{
    return vec2_sub(s.to, s.from);
}

static inline double segment2_length(segment2 s)
{
    return sqrt(vec2_distance_squared(s.from, s.to));
}

static inline vec2 segment2_at(segment2 s, double share)
{
    return vec2_along(s.from, share, segment2_span(s));
}

static inline vec2 segment2_nearest(segment2 s, vec2 point)
{
    const vec2 span = segment2_span(s);
    const double reach = vec2_dot(vec2_sub(point, s.from), span), whole = vec2_dot(span, span);
    return reach <= 0 ? s.from : reach >= whole ? s.to : segment2_at(s, reach / whole);
}

static inline double segment2_distance_squared(segment2 s, vec2 point)
{
    return vec2_distance_squared(segment2_nearest(s, point), point);
}

// Exact: whether they meet at one point that is an end of neither.
static inline bool segment2_crosses(segment2 s, segment2 t)
{
    return vec2_turn(s.from, s.to, t.from) * vec2_turn(s.from, s.to, t.to) < 0 &&
           vec2_turn(t.from, t.to, s.from) * vec2_turn(t.from, t.to, s.to) < 0;
}

// The shortest way from s to t, which do not cross.
static inline segment2 segment2_bridge(segment2 s, segment2 t)
{
    const segment2 ways[] = {{s.from, segment2_nearest(t, s.from)},
                             {s.to, segment2_nearest(t, s.to)},
                             {segment2_nearest(s, t.from), t.from},
                             {segment2_nearest(s, t.to), t.to}};
    segment2 best = ways[0];
    for (int i = 1; i < 4; i++)
        if (vec2_distance_squared(ways[i].from, ways[i].to) <
            vec2_distance_squared(best.from, best.to))
            best = ways[i];
    return best;
}

static inline box2 box2_around(vec2 point, double reach)
{
    return (box2){{point.x - reach, point.y - reach}, {point.x + reach, point.y + reach}};
}

static inline box2 box2_join(box2 a, box2 b)
{
    return (box2){{smaller(a.low.x, b.low.x), smaller(a.low.y, b.low.y)},
                  {larger(a.high.x, b.high.x), larger(a.high.y, b.high.y)}};
}

static inline box2 segment2_box(segment2 s, double reach)
{
    return box2_join(box2_around(s.from, reach), box2_around(s.to, reach));
}

static inline bool box2_meets(box2 a, box2 b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

static inline double box2_distance(box2 box, vec2 point)
{
    const vec2 nearest = {smaller(larger(point.x, box.low.x), box.high.x),
                          smaller(larger(point.y, box.low.y), box.high.y)};
    return sqrt(vec2_distance_squared(nearest, point));
}

static inline double box2_extent(box2 box)
{
    return larger(box.high.x - box.low.x, box.high.y - box.low.y);
}

#endif
