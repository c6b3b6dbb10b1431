#ifndef ADJOINT_HEAT_SAMPLE_H
#define ADJOINT_HEAT_SAMPLE_H

#include "src/heat/sample.h"

typedef struct {
    vec3 duals[3], gradients[MOST_ELEMENT_NODES];
    double measure;
} sample_bar;

// With P the projection off the element's own directions,
//   dJ = J sum_j g_j . dt_j,   dg_i = sum_j [(g_i . g_j) P dt_j - g_j (g_i . dt_j)].
static inline void sample_adjoint(const sample *s, const sample_bar *bar, vec3 *rest_bar)
{
    const vec3 *g = s->duals;
    vec3 tangents_bar[3] = {0};
    for (int i = 0; i < s->dimension; i++) {
        vec3 dual_bar = bar->duals[i];
        for (int a = 0; a < s->count; a++) dual_bar += s->slopes[a][i] * bar->gradients[a];
        vec3 off = s->dimension < 3 ? dual_bar : VEC3_ZERO;
        for (int j = 0; s->dimension < 3 && j < s->dimension; j++)
            off -= vec3_dot(g[j], dual_bar) * s->tangents[j];
        tangents_bar[i] += bar->measure * s->measure * g[i];
        for (int j = 0; j < s->dimension; j++)
            tangents_bar[j] += vec3_dot(g[i], g[j]) * off - vec3_dot(dual_bar, g[j]) * g[i];
    }
    for (int a = 0; a < s->count; a++)
        for (int i = 0; i < 3; i++) rest_bar[a] += s->slopes[a][i] * tangents_bar[i];
}

static inline void sample_blend_adjoint(const sample *s, vec3 blend_bar, vec3 *nodal_bar)
{
    for (int a = 0; a < s->count; a++) nodal_bar[a] += s->values[a] * blend_bar;
}

static inline void sample_laplacians_adjoint(const sample *s, const vec3 *rest,
                                             const double *laplacians_bar, sample_bar *bar,
                                             vec3 *rest_bar)
{
    const vec3 metric = sample_metric(s);
    vec3 bend = VEC3_ZERO, bend_bar = VEC3_ZERO, metric_bar = VEC3_ZERO;
    for (int a = 0; a < s->count; a++) {
        bend += vec3_dot(metric, s->curvatures[a]) * (rest[a] - rest[0]);
        bend_bar -= laplacians_bar[a] * s->gradients[a];
    }
    for (int a = 0; a < s->count; a++) {
        bar->gradients[a] -= laplacians_bar[a] * bend;
        rest_bar[a] += vec3_dot(metric, s->curvatures[a]) * bend_bar;
        metric_bar +=
            (laplacians_bar[a] + vec3_dot(bend_bar, rest[a] - rest[0])) * s->curvatures[a];
    }
    bar->duals[0] += 2 * (metric_bar[0] * s->duals[0] + metric_bar[2] * s->duals[1]);
    bar->duals[1] += 2 * (metric_bar[1] * s->duals[1] + metric_bar[2] * s->duals[0]);
}

#endif
