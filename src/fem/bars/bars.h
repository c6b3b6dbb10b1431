// Straight bars with pinned ends, which may turn by any angle. One of length l stores
//   U = k (l - L)^2 / 2,  k = E A / L,
// and its damping is beta k (l(x) - l(y))^2 / (2 h).
#ifndef FEM_BARS_BARS_H
#define FEM_BARS_BARS_H

#include "src/fem/damping.h"
#include "src/geometry/cell_order.h"

typedef struct {
    const char *name;
    int vertex_count;
    cell_order order;   // all else goes by its slots
    const int *entries; // of the matrix: each end with itself, and then the two together
    int plane;
} bar_layout;

// The same struct holds the cotangents.
typedef struct {
    vec3 span;        // [m] from the first end to the second, at rest
    double length;    // L [m]
    double stiffness; // k [N/m]
    double viscosity; // beta k [N s/m]
    double area;      // [m^2]
} bar_constants;

typedef struct {
    const bar_layout *layout;
    bar_constants *constants;
} bar_instance;

// A chunk's end, without the padding.
static inline int bar_chunk_end(const bar_layout *layout, int end)
{
    return end < layout->order.count ? end : layout->order.count;
}

// 1 along the axes on which the bars move.
static inline vec3 bar_axes(const bar_layout *layout)
{
    return vec3_make(layout->plane != 0, layout->plane != 1, layout->plane != 2);
}

// A bar that has collapsed has no direction, and so no force.
typedef struct {
    vec3 span, direction;
    double length, inverse_length;
} bar_pose;

static inline bar_pose bar_pose_at(const vec3 *positions, const int ends[2], vec3 axes)
{
    const vec3 span = axes * (positions[ends[1]] - positions[ends[0]]);
    const double length = vec3_norm(span), inverse = length > TINY ? 1 / length : 0;
    return (bar_pose){span, inverse * span, length, inverse};
}

// [m] as a difference of squares, which keeps its digits when it is small.
static inline double bar_elongation(const bar_pose *pose, vec3 old_span, double old_length)
{
    return vec3_dot(pose->span - old_span, pose->span + old_span) /
           larger(pose->length + old_length, TINY);
}

typedef struct {
    bar_pose now, before;
    double stretch, change; // [m] since rest, and since `before`
    double drag;            // beta k / h [N/m]
    double tension;         // [N] with the damping
} bar_response;

// `rate` is 1 / h, and `previous` may be NULL.
static inline bar_response bar_respond(const bar_constants *own, const int ends[2], vec3 axes,
                                       const vec3 *positions, const vec3 *previous, double rate)
{
    bar_response response = {.now = bar_pose_at(positions, ends, axes)};
    response.stretch = bar_elongation(&response.now, own->span, own->length);
    if (previous) {
        response.before = bar_pose_at(previous, ends, axes);
        response.change =
            bar_elongation(&response.now, response.before.span, response.before.length);
        response.drag = rate * own->viscosity;
    }
    response.tension = own->stiffness * response.stretch + response.drag * response.change;
    return response;
}

#endif
