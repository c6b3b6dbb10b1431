#include "adjoint/heat/element.h"

void weighting_adjoint(const heat_element *e, const sample *s, const weighting *w,
                       const weighting *w_bar, sample_bar *s_bar, heat_element *e_bar)
{
    if (!e->is_advected) return;
    vec3 velocity_bar = VEC3_ZERO;
    for (int a = 0; a < s->count; a++) {
        const double drift_bar = w_bar->drifts[a] + e->delay * w_bar->tests[a];
        e_bar->delay += w->drifts[a] * w_bar->tests[a];
        velocity_bar += drift_bar * s->gradients[a];
        s_bar->gradients[a] += drift_bar * w->velocity;
    }
    sample_blend_adjoint(s, velocity_bar, e_bar->velocity);
}

// The cotangents at one point of the rule.
typedef struct {
    sample_bar s;
    weighting w;
    double conducting, storing; // of the volume times k, and times c
} point_bar;

static void add_advection_adjoint(const heat_element *e, const sample *s, const weighting *w,
                                  double volume, const element_matrices *m_bar, point_bar *bar,
                                  heat_element *e_bar)
{
    double laplacians[MOST_ELEMENT_NODES] = {0}, laplacians_bar[MOST_ELEMENT_NODES] = {0};
    if (!is_affine(e->kind)) sample_laplacians(s, e->rest, laplacians);
    const double conducting = volume * e->conductivity, storing = volume * e->capacity;
    for (int a = 0; a < s->count; a++) {
        const double carried = storing * w->tests[a], upwind = conducting * e->delay * w->drifts[a];
        double carried_bar = 0, upwind_bar = 0;
        for (int b = 0; b < s->count; b++) {
            const double entry_bar = m_bar->conductance[a][b];
            carried_bar += entry_bar * w->drifts[b];
            upwind_bar -= entry_bar * laplacians[b];
            bar->w.drifts[b] += entry_bar * carried;
            laplacians_bar[b] -= entry_bar * upwind;
        }
        bar->storing += carried_bar * w->tests[a];
        bar->w.tests[a] += carried_bar * storing;
        bar->conducting += upwind_bar * e->delay * w->drifts[a];
        bar->w.drifts[a] += upwind_bar * conducting * e->delay;
        e_bar->delay += upwind_bar * conducting * w->drifts[a];
    }
    if (!is_affine(e->kind))
        sample_laplacians_adjoint(s, e->rest, laplacians_bar, &bar->s, e_bar->rest);
}

void element_integrate_adjoint(const heat_element *e, quadrature_rule rule,
                               const element_matrices *m_bar, heat_element *e_bar)
{
    sample s;
    weighting w;
    for (int p = 0; p < rule.count; p++) {
        (p ? sample_move : sample_at)(e->kind, e->rest, rule.points[p].at, &s);
        weighting_at(e, &s, &w);
        const double weight = rule.points[p].weight, volume = weight * s.measure * e->section;
        point_bar bar = {0};
        double volume_bar = 0;
        for (int a = 0; a < s.count; a++) {
            vec3 both_ways = VEC3_ZERO;
            double stored_bar = 0;
            for (int b = 0; b < s.count; b++) {
                both_ways += (m_bar->conductance[a][b] + m_bar->conductance[b][a]) * s.gradients[b];
                stored_bar += m_bar->capacity[a][b] * s.values[b];
            }
            bar.s.gradients[a] = volume * e->conductivity * both_ways;
            bar.conducting += vec3_dot(both_ways, s.gradients[a]) / 2;
            bar.w.tests[a] = volume * e->capacity * stored_bar;
            bar.storing += stored_bar * w.tests[a];
            volume_bar += m_bar->volumes[a] * s.values[a];
        }
        if (e->is_advected) add_advection_adjoint(e, &s, &w, volume, m_bar, &bar, e_bar);
        volume_bar += bar.conducting * e->conductivity + bar.storing * e->capacity;
        e_bar->conductivity += bar.conducting * volume;
        e_bar->capacity += bar.storing * volume;
        e_bar->section += volume_bar * weight * s.measure;
        bar.s.measure = volume_bar * weight * e->section;
        weighting_adjoint(e, &s, &w, &bar.w, &bar.s, e_bar);
        sample_adjoint(&s, &bar.s, e_bar->rest);
    }
}

// The centre takes no cotangent: the arms sum to zero, and so do the drifts.
static void corner_sums_adjoint(const heat_element *e, const delay_terms *d, double rate_bar,
                                double speed_bar, double size_bar, heat_element *e_bar)
{
    sample_bar corners_bar = {0};
    vec3 velocity_bar = VEC3_ZERO;
    for (int a = 0; a < d->corners.count; a++) {
        const double drift = vec3_dot(d->velocity, d->corners.gradients[a]);
        const vec3 arm = e->rest[a] - d->centre;
        const double drift_bar =
            2 * rate_bar * d->rate_scale * drift + speed_bar * vec3_dot(d->velocity, arm);
        velocity_bar += drift_bar * d->corners.gradients[a] + speed_bar * drift * arm;
        corners_bar.gradients[a] = drift_bar * d->velocity;
        e_bar->rest[a] += speed_bar * drift * d->velocity + 2 * size_bar * d->size_scale * arm;
    }
    sample_adjoint(&d->corners, &corners_bar, e_bar->rest);
    if (e->kind.order == 1)
        sample_blend_adjoint(&d->corners, velocity_bar, e_bar->velocity);
    else
        e_bar->velocity[element_nodes(e->kind) - 1] += velocity_bar;
}

void element_delay_adjoint(const heat_element *e, double delay_bar, heat_element *e_bar)
{
    delay_terms d;
    find_delay_terms(e, &d);
    double slope;
    const double square = d.rate * d.time * d.time, factor = upwind_factor(square, &slope);

    // time = (speed + floor) / (below alpha), and the floor goes as alpha^2 / size.
    const double time_bar = delay_bar * (factor + 2 * square * slope);
    const double below = d.rate + 4 * d.floor / d.size;
    const double speed_bar = time_bar / (below * d.diffusivity);
    const double below_bar = -time_bar * d.time / below;
    const double rate_bar = below_bar + delay_bar * slope * d.time * d.time * d.time;
    const double floor_bar = speed_bar + 4 * below_bar / d.size;
    const double size_bar = -(floor_bar + 4 * below_bar / d.size) * d.floor / d.size;
    const double diffusivity_bar = (2 * floor_bar * d.floor - time_bar * d.time) / d.diffusivity;
    e_bar->conductivity += diffusivity_bar / e->capacity;
    e_bar->capacity -= diffusivity_bar * d.diffusivity / e->capacity;
    corner_sums_adjoint(e, &d, rate_bar, speed_bar, size_bar, e_bar);
}
