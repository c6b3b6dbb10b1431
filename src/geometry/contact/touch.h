// Contact points between two shapes, for the pairs that have a closed form.
#ifndef GEOMETRY_CONTACT_TOUCH_H
#define GEOMETRY_CONTACT_TOUCH_H

#include <stdbool.h>
#include <stdint.h>

#include "src/geometry/shape.h"

enum { MOST_TOUCHES = 4 };

// A vertex, an edge or a face of each of two convex shapes, by the numbers of their vertices.
typedef struct {
    uint16_t ids[4]; // the first shape's, then the second's
    uint8_t counts[2];
} feature_pair;

// The same struct holds the cotangents.
typedef struct {
    vec3 position;   // midway between the surfaces
    vec3 normal;     // from the first shape to the second
    double distance; // negative where they overlap [m]
    int feature;     // which of the pair's candidate points this is
    // Where there is no closed form: the features that meet here, and those that give the normal.
    feature_pair meeting, basis;
} touch;

typedef struct {
    touch *items;
    int count;
} touch_list;

// NULL if there are none.
static inline const touch *touches_deepest(const touch *touches, int count)
{
    const touch *deepest = NULL;
    for (int i = 0; i < count; i++)
        if (!deepest || touches[i].distance < deepest->distance) deepest = &touches[i];
    return deepest;
}

// The first type is never later than the second, here and below.
static inline bool touch_has_closed_form(shape_type first, shape_type second)
{
    if (second == SHAPE_MESH || second <= SHAPE_HEIGHT_FIELD) return false;
    return first == SHAPE_PLANE || (first == SHAPE_SPHERE && second != SHAPE_ELLIPSOID) ||
           (first == SHAPE_CAPSULE && second == SHAPE_CAPSULE);
}

// Writes the points whose distance is at most `reach`, and returns how many.
int touch_find(shape_type first_type, const shape *first, shape_type second_type,
               const shape *second, double reach, touch touches[MOST_TOUCHES]);

// The point of a ball that is `distance` from another surface along `normal`.
static inline touch touch_from_ball(vec3 center, double radius, vec3 normal, double distance)
{
    return (touch){.position = wide_scale_add(radius + distance / 2, normal, center),
                   .normal = normal,
                   .distance = distance};
}

// The first tangent follows `hint` where that is not along the normal, and otherwise the world
// axis that this gives.
static inline vec3 touch_fallback_hint(vec3 normal)
{
    return vec3_unit(fabs(normal[0]) < 0.5 ? 0 : 1);
}

// The hint for every pair but plane-capsule: world y, or z where the normal is near y.
static inline vec3 touch_default_hint(vec3 normal)
{
    return vec3_unit(fabs(normal[1]) < 0.5 ? 1 : 2);
}

static inline bool touch_hint_is_usable(vec3 normal, vec3 hint)
{
    const vec3 across = vec3_reject(hint, normal);
    return vec3_dot(across, across) >= TINY * TINY;
}

// Columns: the normal and two tangents.
static inline mat3 touch_axes(vec3 normal, vec3 hint)
{
    if (!touch_hint_is_usable(normal, hint)) hint = touch_fallback_hint(normal);
    const vec3 tangent = vec3_normalize(vec3_reject(hint, normal));
    return (mat3){normal, tangent, vec3_cross(normal, tangent)};
}

#endif
