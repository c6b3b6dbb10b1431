#include "src/sensors/pad/direct.h"

void pad_sum_directly(const pad_model *pad, const pad_material *m, const pad_press *press,
                      double *displacements)
{
    for (int i = 0; i < pad->marker_count; i++) {
        const pad_marker *marker = &pad->markers[i];
        vec3 along = VEC3_ZERO;
        double across = 0;
        for (const pad_dent *dent = press->dents; dent < press->dents + press->dent_count; dent++) {
            const vec3 r = kernel_offset(pad, marker, pad->markers[dent->marker].position);
            const dilation kernel = dilation_at(pad, m, vec3_dot(r, r));
            along += dent->volume * kernel.radial * r;
            across += dent->bulge * kernel.normal;
        }
        for (const pad_foot *foot = press->feet; foot < press->feet + press->foot_count; foot++) {
            const vec3 r = kernel_offset(pad, marker, foot->position);
            along += shear_weight(m) * exp(-m->of[PAD_LAMBDA_S] * vec3_dot(r, r)) * foot->drag;
        }
        vec3_store(displacements + 3 * i,
                   vec3_reject(along, marker->normal) + across * marker->normal);
    }
}
