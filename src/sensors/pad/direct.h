// The markers' displacements by sums over all sources, for markers anywhere.
#ifndef SENSORS_PAD_DIRECT_H
#define SENSORS_PAD_DIRECT_H

#include "src/sensors/pad/press.h"

// From a source to a marker, as the kernels measure it. On a curved pad the whole distance counts,
// or the far side would seem to lie under the marker.
static inline vec3 kernel_offset(const pad_model *pad, const pad_marker *marker, vec3 source)
{
    const vec3 offset = marker->position - source;
    return pad->is_flat ? vec3_make(offset[0], offset[1], 0) : offset;
}

// Three numbers for each marker.
void pad_sum_directly(const pad_model *pad, const pad_material *m, const pad_press *press,
                      double *displacements);

#endif
