#include "src/sensors/thermal/network.h"

#include <float.h>

#include "src/base/key_table.h"
#include "src/math/cholesky.h"
#include "src/sensors/thermal/stencil.h"

// From far too hot, radiation's fourth power lets an iteration take off only a quarter.
enum { MOST_ITERATIONS = 500 };

// Two solves then reach round-off.
#define INNER_TOLERANCE 1e-8

static size_t most_edges(const thermal_patch *patch)
{
    size_t by_sites = (size_t)patch->site_count, by_nodes = 1;
    for (int side = 0; side < 2; side++) {
        by_sites *= patch->parts[side]->node_count > 1 ? 8 : 1;
        by_nodes *= (size_t)patch->parts[side]->node_count;
    }
    return by_sites < by_nodes ? by_sites : by_nodes;
}

// A site joins each cell about it on one side to each on the other. All conductances are then
// positive, so no temperature overshoots.
static void add_patch(const thermal_patch *patch, const posed_tree *tree, key_table *table,
                      thermal_edge *edges)
{
    for (const patch_site *site = patch->sites; site < patch->sites + patch->site_count; site++) {
        cell_stencil s[2];
        for (int side = 0; side < 2; side++)
            cell_stencil_at(patch->parts[side], &tree->placed.poses[patch->parts[side]->body],
                            site_on_side(site, side), &s[side]);
        const double conductance = site->area / patch->resistance;
        for (int i = 0; i < s[0].count; i++)
            for (int j = 0; j < s[1].count; j++) {
                const int a = s[0].nodes[i], b = s[1].nodes[j], known = table->count;
                const int number = key_table_enter(table, (uint64_t)a << 32 | (uint64_t)b);
                if (number == known) edges[number] = (thermal_edge){{a, b}, 0};
                edges[number].conductance += conductance * s[0].weights[i] * s[1].weights[j];
            }
    }
}

bool thermal_build(const thermal_model *model, const double *parameters, const posed_tree *tree,
                   patch_list patches, arena *scratch, thermal_network *network)
{
    size_t most = 0;
    for (int i = 0; i < patches.count; i++) most += most_edges(&patches.items[i]);
    *network =
        (thermal_network){model,
                          parameters,
                          ARENA_ARRAY(scratch, thermal_edge, (size_t)model->edge_count + most),
                          model->edge_count,
                          ARENA_ARRAY(scratch, bool, model->node_count),
                          ARENA_ARRAY(scratch, double, model->node_count),
                          ARENA_ARRAY(scratch, double, 4 * (size_t)model->node_count)};
    key_table table = key_table_new(most, scratch);
    if (scratch->failed || !table.slots) return false;
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++) {
        for (int i = 0; i < part->node_count; i++)
            network->is_held[part->first_node + i] = part->is_held;
        for (int e = part->first_edge; e < part->edge_end; e++) {
            network->edges[e] = model->edges[e];
            network->edges[e].conductance *= parameters[part->properties[THERMAL_CONDUCTIVITY]];
        }
    }
    for (int i = 0; i < patches.count; i++)
        add_patch(&patches.items[i], tree, &table, network->edges + model->edge_count);
    network->edge_count += table.count;
    return true;
}

// [W/K]
static double inertia_of(const thermal_network *network, const thermal_part *part)
{
    return network->parameters[part->properties[THERMAL_CAPACITY]] * cell_volume(part) /
           network->model->timestep;
}

void thermal_linearize(const thermal_network *network, const double *temperatures)
{
    const thermal_model *model = network->model;
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++) {
        const double convection = network->parameters[part->properties[THERMAL_CONVECTION]];
        const double glow =
            4 * STEFAN_BOLTZMANN * network->parameters[part->properties[THERMAL_EMISSIVITY]];
        for (int i = part->first_node; i < part->first_node + part->node_count; i++)
            network->own_slopes[i] =
                inertia_of(network, part) +
                model->areas[i] * (convection + glow * kelvin_cube(temperatures[i]));
    }
}

// y += sign L x
static void add_flows(const thermal_network *network, double sign, const double *x, double *y)
{
    for (const thermal_edge *e = network->edges; e < network->edges + network->edge_count; e++) {
        const double flow = sign * e->conductance * (x[e->nodes[0]] - x[e->nodes[1]]);
        y[e->nodes[0]] += flow;
        y[e->nodes[1]] -= flow;
    }
}

// Zero for a node that is held.
static void invert_diagonal(const thermal_network *network, double *inverses)
{
    numbers_copy(inverses, network->own_slopes, (size_t)network->model->node_count);
    for (const thermal_edge *e = network->edges; e < network->edges + network->edge_count; e++)
        for (int side = 0; side < 2; side++) inverses[e->nodes[side]] += e->conductance;
    for (int i = 0; i < network->model->node_count; i++)
        inverses[i] = network->is_held[i] ? 0 : 1 / inverses[i];
}

void thermal_solve(const thermal_network *network, double tolerance, double *x)
{
    const size_t n = (size_t)network->model->node_count;
    double *inverses = network->work, *residual = inverses + n, *search = residual + n,
           *image = search + n;
    invert_diagonal(network, inverses);
    double scale = 0, square = 0; // so that no square overflows
    for (size_t i = 0; i < n; i++) scale = larger(scale, network->is_held[i] ? 0 : fabs(x[i]));
    for (size_t i = 0; i < n; i++) {
        residual[i] = network->is_held[i] || scale == 0 ? 0 : x[i] / scale;
        search[i] = inverses[i] * residual[i];
        square += search[i] * residual[i];
        x[i] = 0;
    }
    const double goal = tolerance * tolerance * square;
    for (size_t k = 0; k < 10 * n + 100 && square > goal; k++) {
        for (size_t i = 0; i < n; i++) image[i] = network->own_slopes[i] * search[i];
        add_flows(network, 1, search, image);
        const double length = square / dense_dot(search, image, n), earlier = square;
        dense_accumulate(x, length * scale, search, n);
        dense_accumulate(residual, -length, image, n);
        for (size_t i = 0; i < n; i++) image[i] = inverses[i] * residual[i];
        square = dense_dot(image, residual, n);
        for (size_t i = 0; i < n; i++) search[i] = image[i] + square / earlier * search[i];
    }
}

// [W] what each node gains beyond what it stores.
static void find_surplus(const thermal_network *network, const solver_context *context,
                         const double *temperatures, double *surplus)
{
    const thermal_model *model = network->model;
    const double *p = network->parameters, ambient = p[model->ambient];
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (int k = 0; k < part->node_count; k++) {
            const int i = part->first_node + k;
            const double t = temperatures[i];
            const double loss = p[part->properties[THERMAL_CONVECTION]] * (t - ambient) +
                                p[part->properties[THERMAL_EMISSIVITY]] * radiated(t, ambient);
            const double source =
                part->is_grid ? context->values.of[PB_INPUT][part->generation + k] : 0;
            surplus[i] = source * cell_floor(part) - model->areas[i] * loss -
                         inertia_of(network, part) * (t - context->start[part->temperature + k]);
        }
    add_flows(network, -1, temperatures, surplus);
}

static pb_status check_temperatures(const thermal_model *model, const double *temperatures,
                                    pb_error *error)
{
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (int i = part->first_node; i < part->first_node + part->node_count; i++)
            if (!(temperatures[i] >= ABSOLUTE_ZERO && temperatures[i] <= 1e10))
                return error_set(error, PB_ERROR_DIVERGED, "the temperature of '%s' %s", part->name,
                                 temperatures[i] < 0 ? "falls below absolute zero" : "overflows");
    return PB_OK;
}

pb_status thermal_advance(const thermal_network *network, const solver_context *context,
                          double *temperatures)
{
    const thermal_model *model = network->model;
    double *change = ARENA_ARRAY(context->scratch, double, model->node_count);
    if (!change) return error_no_memory(context->error);
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        numbers_copy(temperatures + part->first_node, context->start + part->temperature,
                     (size_t)part->node_count);
    const double *start =
        arena_copy(context->scratch, temperatures, sizeof *start * (size_t)model->node_count);
    if (!start) return error_no_memory(context->error);
    double earlier = INFINITY;
    for (int k = 0; k < MOST_ITERATIONS; k++) {
        thermal_linearize(network, temperatures);
        find_surplus(network, context, temperatures, change);
        const size_t bad = first_not_finite(change, (size_t)model->node_count);
        if (bad < (size_t)model->node_count) temperatures[bad] = INFINITY;
        if (bad < (size_t)model->node_count) break;
        thermal_solve(network, INNER_TOLERANCE, change);
        double largest = 0, moved = 0, hottest = 0;
        for (int i = 0; i < model->node_count; i++) {
            temperatures[i] += change[i];
            largest = larger(largest, fabs(change[i]));
            moved = larger(moved, fabs(temperatures[i] - start[i]));
            hottest = larger(hottest, fabs(temperatures[i] - ABSOLUTE_ZERO));
        }
        const bool has_stalled = largest >= earlier && largest < 1e-9 * hottest;
        if (largest <= larger(context->tolerance * moved, DBL_EPSILON * hottest) || has_stalled)
            return check_temperatures(model, temperatures, context->error);
        earlier = largest;
    }
    TRY(check_temperatures(model, temperatures, context->error));
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "the temperatures of the links do not settle: their capacities are too small "
                     "for so long a step");
}
