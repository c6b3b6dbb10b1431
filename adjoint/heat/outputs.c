#include "adjoint/heat/gather.h"
#include "adjoint/heat/system.h"

static void nodal_sum_adjoint(const heat_body *body, const double *weights, const double *values,
                              double sum_bar, double *weights_bar, double *values_bar)
{
    for (int i = 0; i < body->node_count; i++) {
        weights_bar[i] += sum_bar * values[i];
        values_bar[i] += sum_bar * weights[i];
    }
}

static void mean_adjoint(const heat_pass *pass, const double *temperature, double mean_bar,
                         double *temperature_bar)
{
    const heat_body *body = pass->system->body;
    const double *volumes = pass->system->constants.volumes;
    const double volume = nodal_sum(body, volumes, NULL);
    const double mean = nodal_sum(body, volumes, temperature) / volume;
    nodal_sum_adjoint(body, volumes, temperature, mean_bar / volume, pass->bar.volumes,
                      temperature_bar);
    for (int i = 0; i < body->node_count; i++) pass->bar.volumes[i] -= mean_bar * mean / volume;
}

static void find_fluxes_adjoint(const heat_body *body, const field_values *values,
                                const double *fluxes_bar, const field_values *bar)
{
    const double *temperature = values->of[PB_STATE] + body->temperature;
    for (int e = 0; e < body->elements->count; e++) {
        const vec3 flux_bar = vec3_load(fluxes_bar + 3 * (size_t)e);
        const int *nodes = nodes_of(body->elements, e);
        const size_t conductivity = property_offset(body, HEAT_CONDUCTIVITY, e, 0);
        sample s;
        bar->of[PB_PARAMETER][conductivity] -=
            vec3_dot(flux_bar, element_slope(body, values, e, &s));
        const vec3 slope_bar = -values->of[PB_PARAMETER][conductivity] * flux_bar;
        sample_bar s_bar = {0};
        for (int a = 0; a < s.count; a++) {
            bar->of[PB_STATE][body->temperature + nodes[a]] += vec3_dot(slope_bar, s.gradients[a]);
            s_bar.gradients[a] = (temperature[nodes[a]] - temperature[nodes[0]]) * slope_bar;
        }
        vec3 rest_bar[MOST_ELEMENT_NODES] = {0};
        sample_adjoint(&s, &s_bar, rest_bar);
        gather_rest_adjoint(body->elements, e, rest_bar, bar->of[PB_PARAMETER] + body->rest);
    }
}

static void read_probes_adjoint(const heat_body *body, const double *readings_bar,
                                double *temperature_bar)
{
    for (int p = 0; p < body->description->probe_count; p++) {
        const int *nodes = nodes_of(body->elements, body->probes[p].element);
        for (int a = 0; a < element_nodes(body->elements->kind); a++)
            temperature_bar[nodes[a]] += body->probes[p].values[a] * readings_bar[p];
    }
}

void heat_outputs_adjoint(const heat_pass *pass, const field_values *values, const bool *seeded,
                          const field_values *bar)
{
    const heat_body *body = pass->system->body;
    const heat_constants *constants = &pass->system->constants;
    const double *temperature = values->of[PB_STATE] + body->temperature;
    const double *outputs_bar = bar->of[PB_OUTPUT];
    double *temperature_bar = bar->of[PB_STATE] + body->temperature;
    if (is_marked(body, seeded, HEAT_STORED))
        nodal_sum_adjoint(body, constants->capacities, temperature,
                          outputs_bar[body->outputs[HEAT_STORED]], pass->bar.capacities,
                          temperature_bar);
    if (is_marked(body, seeded, HEAT_MEAN))
        mean_adjoint(pass, temperature, outputs_bar[body->outputs[HEAT_MEAN]], temperature_bar);
    if (is_marked(body, seeded, HEAT_ADVECTED))
        nodal_sum_adjoint(body, constants->streams, temperature,
                          -outputs_bar[body->outputs[HEAT_ADVECTED]], pass->bar.streams,
                          temperature_bar);
    if (is_marked(body, seeded, HEAT_FLUXES))
        find_fluxes_adjoint(body, values, outputs_bar + body->outputs[HEAT_FLUXES], bar);
    if (is_marked(body, seeded, HEAT_PROBES))
        read_probes_adjoint(body, outputs_bar + body->outputs[HEAT_PROBES], temperature_bar);
}
