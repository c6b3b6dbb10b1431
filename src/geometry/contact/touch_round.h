// Spheres and capsules against each other: two balls, at the nearest points of two segments.
#ifndef GEOMETRY_CONTACT_TOUCH_ROUND_H
#define GEOMETRY_CONTACT_TOUCH_ROUND_H

#include "src/geometry/contact/touch.h"

int touch_round(shape_type first_type, const shape *first, shape_type second_type,
                const shape *second, double reach, touch touches[MOST_TOUCHES]);

// Feature 0 is the nearest pair of points. Parallel capsules have no one such pair: features 1 to
// 4 are the two ends of the first and of the second, each with its nearest point on the other.
enum { ROUND_NEAREST = 0, ROUND_FIRST_END = 1, ROUND_SECOND_END = 3, ROUND_FEATURE_COUNT = 5 };

typedef struct {
    double along; // from the centre, along the axis [m]
    int end;      // -1 or 1 where the point is held at an end; 0 where it slides
} segment_point;

typedef struct {
    segment_point first, second;
} segment_points;

static inline double round_half_length(shape_type type, const shape *s)
{
    return type == SHAPE_CAPSULE ? s->size[1] : 0;
}

static inline segment_point segment_clamp(double along, double half_length)
{
    if (along >= half_length) return (segment_point){half_length, 1};
    if (along <= -half_length) return (segment_point){-half_length, -1};
    return (segment_point){along, 0};
}

// Minimises |d + t b - s a| for unit axes a and b, whose gradient is zero where
// s = a.d + (a.b) t and t = (a.b) s - b.d.
static inline segment_points round_points(const shape *first, double first_half,
                                          const shape *second, double second_half, int feature)
{
    const vec3 d = second->position - first->position;
    const vec3 a = first->axes.z, b = second->axes.z;
    const wide dots = wide_sums(a * b, a * d, b * d, VEC3_ZERO);
    const double ab = dots[0], ad = dots[1], bd = dots[2];
    const int end = feature % 2 ? 1 : -1;
    segment_point s = {end * first_half, end}, t = {end * second_half, end};
    if (feature == ROUND_NEAREST && first_half > 0) {
        const vec3 across = vec3_cross(a, b);
        s = segment_clamp((ad - ab * bd) / vec3_dot(across, across), first_half);
    }
    if (feature < ROUND_SECOND_END) t = segment_clamp(ab * s.along - bd, second_half);
    if (feature >= ROUND_SECOND_END || (feature == ROUND_NEAREST && t.end))
        s = segment_clamp(ad + ab * t.along, first_half);
    return (segment_points){s, t};
}

// Where the two centres coincide: across both axes, or world x if those are parallel too.
static inline vec3 round_fallback_normal(const shape *first, const shape *second)
{
    const vec3 across = vec3_cross(first->axes.z, second->axes.z);
    return vec3_norm(across) < TINY ? vec3_unit(0) : vec3_normalize(across);
}

#endif
