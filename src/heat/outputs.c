#include "src/heat/system.h"

// A sum over the nodes of weight times value, or of the weights alone.
double nodal_sum(const heat_body *body, const double *weights, const double *values)
{
    double sum = 0;
    for (int i = 0; i < body->node_count; i++) sum += values ? weights[i] * values[i] : weights[i];
    return sum;
}

vec3 element_slope(const heat_body *body, const field_values *values, int element, sample *s)
{
    const element_type kind = body->elements->kind;
    const int *nodes = nodes_of(body->elements, element);
    const double *temperature = values->of[PB_STATE] + body->temperature;
    vec3 rest[MOST_ELEMENT_NODES], slope = VEC3_ZERO;
    gather_rest(body->elements, element, values->of[PB_PARAMETER] + body->rest, rest);
    sample_at(kind, rest, element_centre(kind), s);
    for (int a = 1; a < s->count; a++)
        slope += (temperature[nodes[a]] - temperature[nodes[0]]) * s->gradients[a];
    return slope;
}

static void find_fluxes(const heat_body *body, const field_values *values, double *fluxes)
{
    for (int e = 0; e < body->elements->count; e++) {
        sample s;
        const double conductivity =
            values->of[PB_PARAMETER][property_offset(body, HEAT_CONDUCTIVITY, e, 0)];
        vec3_store(fluxes + 3 * (size_t)e, -conductivity * element_slope(body, values, e, &s));
    }
}

static void read_probes(const heat_body *body, const double *temperature, double *readings)
{
    for (int p = 0; p < body->description->probe_count; p++) {
        const int *nodes = nodes_of(body->elements, body->probes[p].element);
        readings[p] = 0;
        for (int a = 0; a < element_nodes(body->elements->kind); a++)
            readings[p] += body->probes[p].values[a] * temperature[nodes[a]];
    }
}

void heat_outputs(const heat_system *system, const field_values *values, const bool *wanted)
{
    const heat_body *body = system->body;
    const heat_constants *constants = &system->constants;
    const double *temperature = values->of[PB_STATE] + body->temperature;
    double *outputs = values->of[PB_OUTPUT];
    if (is_marked(body, wanted, HEAT_STORED))
        outputs[body->outputs[HEAT_STORED]] = nodal_sum(body, constants->capacities, temperature);
    if (is_marked(body, wanted, HEAT_MEAN))
        outputs[body->outputs[HEAT_MEAN]] = nodal_sum(body, constants->volumes, temperature) /
                                            nodal_sum(body, constants->volumes, NULL);
    if (is_marked(body, wanted, HEAT_ADVECTED))
        outputs[body->outputs[HEAT_ADVECTED]] = -nodal_sum(body, constants->streams, temperature);
    if (is_marked(body, wanted, HEAT_FLUXES))
        find_fluxes(body, values, outputs + body->outputs[HEAT_FLUXES]);
    if (is_marked(body, wanted, HEAT_PROBES))
        read_probes(body, temperature, outputs + body->outputs[HEAT_PROBES]);
}
