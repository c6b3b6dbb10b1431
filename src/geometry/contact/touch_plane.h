// A plane against any other shape. Each candidate is a point of the shape, or a ball about one.
#ifndef GEOMETRY_CONTACT_TOUCH_PLANE_H
#define GEOMETRY_CONTACT_TOUCH_PLANE_H

#include "src/geometry/contact/touch.h"

int touch_plane(const shape *plane, shape_type type, const shape *other, double reach,
                touch touches[MOST_TOUCHES]);

// Candidates of a capsule: 0 and 1, the centres of its upper and lower end. Of a box: its corners,
// one bit for each axis. Either is its size times these signs.
static inline vec3 plane_capsule_signs(int feature)
{
    return vec3_make(0, 0, feature ? -1 : 1);
}

static inline vec3 plane_box_signs(int feature)
{
    return vec3_make(feature & 1 ? 1 : -1, feature & 2 ? 1 : -1, feature & 4 ? 1 : -1);
}

// Candidates of a cylinder: the deepest point of the near rim, the one above it on the far rim,
// and two at 120 degrees on the near rim. Each is radius (along r + across z x r) + half_length
// cap.
typedef struct {
    vec3 radial; // r: downhill on the caps, or x where they lie flat
    double slope, along, across, cap;
} rim_point;

// `up` is the plane's normal in the cylinder's axes.
static inline rim_point plane_rim_point(vec3 up, int feature)
{
    const double slope = sqrt(up[0] * up[0] + up[1] * up[1]), near = up[2] > 0 ? -1 : 1;
    const vec3 radial = slope < TINY ? vec3_unit(0) : vec3_make(up[0], up[1], 0) * (-1 / slope);
    if (feature < 2) return (rim_point){radial, slope, 1, 0, feature ? -near : near};
    return (rim_point){radial, slope, -0.5, (feature == 2 ? -near : near) * sqrt(0.75), near};
}

static inline vec3 rim_direction(rim_point rim)
{
    return rim.along * rim.radial + rim.across * vec3_cross(vec3_unit(2), rim.radial);
}

// A candidate in the shape's axes.
static inline vec3 plane_candidate(shape_type type, vec3 size, vec3 up, int feature)
{
    switch (type) {
    case SHAPE_CAPSULE: return size[1] * plane_capsule_signs(feature);
    case SHAPE_BOX: return size * plane_box_signs(feature);
    case SHAPE_ELLIPSOID: return -size * vec3_normalize(size * up);
    case SHAPE_CYLINDER: {
        const rim_point rim = plane_rim_point(up, feature);
        return size[0] * rim_direction(rim) + vec3_make(0, 0, size[1] * rim.cap);
    }
    default: return VEC3_ZERO;
    }
}

#endif
