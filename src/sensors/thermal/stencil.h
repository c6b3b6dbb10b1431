// The cells about a point of a part, with trilinear weights. Beyond the outer cells' centres the
// weights stay as they are there, so they always sum to 1.
#ifndef SENSORS_THERMAL_STENCIL_H
#define SENSORS_THERMAL_STENCIL_H

#include "src/math/spatial.h"
#include "src/sensors/thermal/model.h"

typedef struct {
    int count, nodes[8];
    double weights[8];
    vec3 slopes[8]; // [1/m] of the weights, in the link's axes
} cell_stencil;

static inline void cell_stencil_at(const thermal_part *part, const pose *link, vec3 point,
                                   cell_stencil *s)
{
    s->count = 1;
    s->nodes[0] = part->first_node;
    s->weights[0] = 1;
    s->slopes[0] = VEC3_ZERO;
    if (part->node_count == 1) return;
    const vec3 inside =
        mat3_apply_transposed(link->rotation, point - link->position) - part->center + part->size;
    for (int axis = 2, stride = 1; axis >= 0; stride *= part->cells[axis--]) {
        const int last = part->cells[axis] - 1, count = s->count;
        const double rate = 0.5 / part->half_cell[axis], place = inside[axis] * rate - 0.5;
        const bool is_between = place > 0 && place < last;
        const int cell = is_between ? (int)place : place > 0 ? last : 0;
        for (int k = 0; k < count; k++) s->nodes[k] += cell * stride;
        if (!is_between) continue;
        const double share = place - cell;
        for (int k = 0; k < count; k++) {
            const vec3 slope = s->weights[k] * rate * vec3_unit(axis);
            s->nodes[count + k] = s->nodes[k] + stride;
            s->weights[count + k] = share * s->weights[k];
            s->slopes[count + k] = share * s->slopes[k] + slope;
            s->weights[k] *= 1 - share;
            s->slopes[k] = (1 - share) * s->slopes[k] - slope;
        }
        s->count *= 2;
    }
}

#endif
