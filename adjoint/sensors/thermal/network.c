#include "adjoint/sensors/thermal/network.h"

#include "src/sensors/thermal/stencil.h"

static void part_adjoint(const thermal_network *network, const thermal_part *part,
                         thermal_balance balance, const adjoint_context *context)
{
    const thermal_model *model = network->model;
    const double *p = network->parameters, ambient = p[model->ambient];
    double *p_bar = context->bar.of[PB_PARAMETER];
    const double volume_rate = cell_volume(part) / model->timestep;
    const double ambient_slope =
        p[part->properties[THERMAL_CONVECTION]] +
        4 * STEFAN_BOLTZMANN * p[part->properties[THERMAL_EMISSIVITY]] * kelvin_cube(ambient);
    for (int k = 0; k < part->node_count; k++) {
        const int i = part->first_node + k;
        const double t = balance.temperatures[i], u = balance.u[i], loss_bar = -u * model->areas[i];
        const double rise = t - context->values.of[PB_STATE][part->temperature + k];
        context->bar.of[PB_STATE][part->temperature + k] =
            u * p[part->properties[THERMAL_CAPACITY]] * volume_rate;
        p_bar[part->properties[THERMAL_CAPACITY]] -= u * volume_rate * rise;
        p_bar[part->properties[THERMAL_CONVECTION]] += loss_bar * (t - ambient);
        p_bar[part->properties[THERMAL_EMISSIVITY]] += loss_bar * radiated(t, ambient);
        p_bar[model->ambient] -= loss_bar * ambient_slope;
        if (part->is_grid) context->bar.of[PB_INPUT][part->generation + k] += u * cell_floor(part);
    }
    for (const thermal_edge *e = model->edges + part->first_edge; e < model->edges + part->edge_end;
         e++) {
        const int a = e->nodes[0], b = e->nodes[1];
        p_bar[part->properties[THERMAL_CONDUCTIVITY]] -=
            e->conductance * (balance.u[a] - balance.u[b]) *
            (balance.temperatures[a] - balance.temperatures[b]);
    }
}

void thermal_advance_adjoint(const thermal_network *network, thermal_balance balance,
                             const adjoint_context *context)
{
    const thermal_model *model = network->model;
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        if (!part->is_held) part_adjoint(network, part, balance, context);
}

// A site's edges give u . r = G sum w_i w_j (u_i - u_j) (T_i - T_j). Returns that without G, and
// writes its slope in each weight, and the mean of u_i - u_j.
static double site_power(const cell_stencil s[2], thermal_balance balance, double slopes[2][8],
                         double *drive)
{
    double power = *drive = 0;
    for (int i = 0; i < s[0].count; i++)
        for (int j = 0; j < s[1].count; j++) {
            const int a = s[0].nodes[i], b = s[1].nodes[j];
            const double difference = balance.u[a] - balance.u[b];
            const double own = difference * (balance.temperatures[a] - balance.temperatures[b]);
            slopes[0][i] += s[1].weights[j] * own;
            slopes[1][j] += s[0].weights[i] * own;
            power += s[0].weights[i] * s[1].weights[j] * own;
            *drive += s[0].weights[i] * s[1].weights[j] * difference;
        }
    return power;
}

thermal_patch_bar thermal_patch_adjoint(const thermal_patch *patch, thermal_balance balance,
                                        const posed_tree *tree, const posed_tree_bar *tree_bar,
                                        const adjoint_context *context)
{
    patch_site *sites_bar = ARENA_ZEROED(context->scratch, patch_site, patch->site_count);
    double resistance_bar = 0;
    for (int k = 0; sites_bar && k < patch->site_count; k++) {
        const patch_site *site = &patch->sites[k];
        cell_stencil s[2];
        for (int side = 0; side < 2; side++)
            cell_stencil_at(patch->parts[side], &tree->placed.poses[patch->parts[side]->body],
                            site_on_side(site, side), &s[side]);
        double slopes[2][8] = {0}, drive;
        const double conductance = site->area / patch->resistance;
        sites_bar[k].area = -site_power(s, balance, slopes, &drive) / patch->resistance;
        resistance_bar -= conductance * sites_bar[k].area;
        for (int side = 0; side < 2; side++) {
            const thermal_part *part = patch->parts[side];
            if (part->is_held)
                context->bar.of[PB_STATE][part->temperature] +=
                    (side ? 1 : -1) * conductance * drive;
            vec3 inside_bar = VEC3_ZERO;
            for (int i = 0; i < s[side].count; i++)
                inside_bar -= conductance * slopes[side][i] * s[side].slopes[i];
            const vec3 point_bar = mat3_apply(tree->placed.poses[part->body].rotation, inside_bar);
            sites_bar[k].position += point_bar;
            sites_bar[k].overlap += side ? -point_bar : point_bar;
            body_point_adjoint(tree->system->model, &tree->placed, part->body,
                               site_on_side(site, side), -point_bar, VEC3_ZERO, &tree_bar->placed);
        }
    }
    return (thermal_patch_bar){sites_bar, resistance_bar};
}
