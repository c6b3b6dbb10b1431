#include "src/heat/element.h"

#define SLOW_PECLET 0.01

static void add_advection(const heat_element *e, const sample *s, const weighting *w, double volume,
                          element_matrices *m)
{
    double laplacians[MOST_ELEMENT_NODES] = {0};
    if (!is_affine(e->kind)) sample_laplacians(s, e->rest, laplacians);
    for (int a = 0; a < s->count; a++) {
        const double carried = volume * e->capacity * w->tests[a];
        const double upwind = volume * e->conductivity * e->delay * w->drifts[a];
        for (int b = 0; b < s->count; b++)
            m->conductance[a][b] += carried * w->drifts[b] - upwind * laplacians[b];
    }
}

void element_integrate(const heat_element *e, quadrature_rule rule, element_matrices *m)
{
    *m = (element_matrices){0};
    sample s;
    weighting w;
    for (int p = 0; p < rule.count; p++) {
        (p ? sample_move : sample_at)(e->kind, e->rest, rule.points[p].at, &s);
        weighting_at(e, &s, &w);
        const double volume = rule.points[p].weight * s.measure * e->section;
        for (int a = 0; a < s.count; a++) {
            const vec3 conducted = volume * e->conductivity * s.gradients[a];
            const double stored = volume * e->capacity * w.tests[a];
            m->volumes[a] += volume * s.values[a];
            for (int b = 0; b < s.count; b++) {
                m->conductance[a][b] += vec3_dot(conducted, s.gradients[b]);
                m->capacity[a][b] += stored * s.values[b];
            }
        }
        if (e->is_advected) add_advection(e, &s, &w, volume, m);
    }
}

// The scales give h the length of an edge where all edges are equal.
void find_delay_terms(const heat_element *e, delay_terms *d)
{
    const element_type linear = {e->kind.type, 1};
    const int corners = cell_corners(linear.type), order = e->kind.order;
    const bool is_square = linear.type == CELL_QUADRILATERAL;
    sample_at(linear, e->rest, element_centre(linear), &d->corners);
    d->velocity = order == 1 ? sample_blend(&d->corners, e->velocity)
                             : e->velocity[element_nodes(e->kind) - 1];
    d->centre = sample_blend(&d->corners, e->rest);
    d->rate_scale = (is_square ? 4 : 2) * order * order;
    d->size_scale = (is_square ? 0.5 : 2.0 / (corners - 1)) / (order * order);
    d->rate = d->speed = d->size = 0;
    for (int a = 0; a < corners; a++) {
        const double drift = vec3_dot(d->velocity, d->corners.gradients[a]);
        const vec3 arm = e->rest[a] - d->centre;
        d->rate += d->rate_scale * drift * drift;
        d->speed += drift * vec3_dot(d->velocity, arm);
        d->size += d->size_scale * vec3_dot(arm, arm);
    }
    d->diffusivity = e->conductivity / e->capacity;
    d->floor = 4 * SLOW_PECLET * SLOW_PECLET * d->diffusivity * d->diffusivity / d->size;
    d->time = (d->speed + d->floor) / ((d->rate + 4 * d->floor / d->size) * d->diffusivity);
}

double upwind_factor(double square, double *slope)
{
    const double x = square;
    if (x < 0.01) {
        *slope = -1 / 45.0 + x * (4 / 945.0 + x * (-3 / 4725.0 + x * (8 / 93555.0)));
        return 1 / 3.0 + x * (-1 / 45.0 + x * (2 / 945.0 + x * (-1 / 4725.0 + x * (2 / 93555.0))));
    }
    const double peclet = sqrt(x), coth = 1 / tanh(peclet);
    const double factor = coth / peclet - 1 / x;
    *slope = (1 - coth * coth + 1 / x - factor) / (2 * x);
    return factor;
}

double element_delay(const heat_element *e)
{
    delay_terms d;
    find_delay_terms(e, &d);
    return d.time * upwind_factor(d.rate * d.time * d.time, &(double){0});
}
