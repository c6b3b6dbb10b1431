#include "adjoint/sensors/pad/direct.h"

void pad_sum_directly_adjoint(const pad_model *pad, const pad_material *m, const pad_press *press,
                              const double *displacements_bar, const pad_press *press_bar,
                              pad_material *m_bar)
{
    const double lambda = m->of[PAD_LAMBDA_S], weight = shear_weight(m);
    double weight_bar = 0;
    for (int i = 0; i < pad->marker_count; i++) {
        const pad_marker *marker = &pad->markers[i];
        const vec3 bar = vec3_load(displacements_bar + 3 * i);
        if (!wide_any(bar != 0)) continue;
        const vec3 along_bar = vec3_reject(bar, marker->normal);
        const double across_bar = vec3_dot(bar, marker->normal);
        for (int k = 0; k < press->dent_count; k++) {
            const pad_dent *dent = &press->dents[k];
            const vec3 r = kernel_offset(pad, marker, pad->markers[dent->marker].position);
            const dilation kernel = dilation_at(pad, m, vec3_dot(r, r));
            const double outward_bar = vec3_dot(along_bar, r);
            press_bar->dents[k].volume += kernel.radial * outward_bar;
            press_bar->dents[k].bulge += kernel.normal * across_bar;
            dilation_adjoint(pad, m, vec3_dot(r, r),
                             (dilation){dent->volume * outward_bar, dent->bulge * across_bar},
                             m_bar);
        }
        for (int k = 0; k < press->foot_count; k++) {
            const vec3 r = kernel_offset(pad, marker, press->feet[k].position);
            const double bell = exp(-lambda * vec3_dot(r, r));
            const double own_bar = bell * vec3_dot(along_bar, press->feet[k].drag);
            press_bar->feet[k].drag += weight * bell * along_bar;
            press_bar->feet[k].position += 2 * lambda * weight * own_bar * r;
            m_bar->of[PAD_LAMBDA_S] -= weight * own_bar * vec3_dot(r, r);
            weight_bar += own_bar;
        }
    }
    shear_weight_adjoint(m, weight_bar, m_bar);
}
