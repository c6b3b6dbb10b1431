#include "src/coupling/ipc/contact/friction.h"

#include "src/fem/stiction.h"

// Keeps the pair's vertices, and puts the frame's nodes in the place of the others.
static void grip_frame(const ipc_nodes *nodes, const ipc_owner *round, const vec3 *places,
                       ipc_pair *pair, ipc_grip *grip)
{
    const vec3 *frame = places + round->first_node;
    vec3 way = VEC3_ZERO;
    double total = 0;
    int kept = 0;
    for (int k = 0; k < pair->count; k++) {
        if (pair->nodes[k] >= nodes->vertex_count) continue;
        way += grip->weights[k] * (places[pair->nodes[k]] - frame[0]);
        total += grip->weights[k];
        grip->weights[kept] = grip->weights[k];
        pair->nodes[kept++] = pair->nodes[k];
    }
    double *weights = grip->weights + kept;
    weights[0] = -total;
    for (int k = 1; k < FRAME_NODES; k++) {
        weights[k] = -vec3_dot(way, frame[k] - frame[0]) / (round->arm * round->arm);
        weights[0] -= weights[k];
    }
    for (int k = 0; k < FRAME_NODES; k++) pair->nodes[kept + k] = round->first_node + k;
    pair->count = kept + FRAME_NODES;
}

// Pairs without friction stay, since the gradient in it is not zero.
bool ipc_lag_make(const ipc_nodes *nodes, ipc_pairs active, const vec3 *places, arena *memory,
                  ipc_lag *lag)
{
    ipc_pair *pairs = arena_copy(memory, active.items, sizeof *pairs * (size_t)active.count);
    ipc_grip *grips = ARENA_ZEROED(memory, ipc_grip, active.count);
    if (!pairs || !grips) return false;
    for (int i = 0; i < active.count; i++) {
        const pair_state at = ipc_pair_state(nodes, &pairs[i], places);
        const ipc_owner *round = round_owner(nodes, &pairs[i]);
        grips[i].normal = at.closest.normal;
        grips[i].limit = at.law.friction * pair_push(&at);
        wide_store(grips[i].weights, at.closest.weights);
        if (round) grip_frame(nodes, round, places, &pairs[i], &grips[i]);
    }
    *lag = (ipc_lag){{pairs, active.count}, grips};
    return true;
}

pair_slip ipc_pair_slip(const ipc_nodes *nodes, const ipc_pair *pair, const ipc_grip *grip,
                        const vec3 *places)
{
    vec3 travel = VEC3_ZERO;
    for (int k = 0; k < pair->count; k++)
        travel += grip->weights[k] * (places[pair->nodes[k]] - nodes->starts[pair->nodes[k]]);
    const vec3 slip = vec3_reject(travel, grip->normal);
    const double length = vec3_norm(slip);
    const vec3 heading = length > 0 ? slip / length : VEC3_ZERO;
    const slip_drag rub = slip_drag_at(length, nodes->law->stiction);
    return (pair_slip){travel, slip, heading, length, rub.drag, rub.easing};
}

double ipc_friction_potential(const ipc_nodes *nodes, const ipc_lag *lag, const vec3 *places,
                              vec3 *gradient)
{
    const double stiction = nodes->law->stiction;
    double sum = 0;
    for (int i = 0; i < lag->pairs.count; i++) {
        const ipc_pair *pair = &lag->pairs.items[i];
        const ipc_grip *grip = &lag->grips[i];
        const pair_slip s = ipc_pair_slip(nodes, pair, grip, places);
        sum += grip->limit * slip_potential(s.length, stiction);
        const vec3 force = grip->limit * s.drag * s.slip;
        for (int k = 0; gradient && k < pair->count; k++)
            gradient[pair->nodes[k]] += grip->weights[k] * force;
    }
    return sum;
}

void ipc_friction_hessian(const ipc_nodes *nodes, const ipc_lag *lag, int pair, const vec3 *places,
                          ipc_hessian *hessian)
{
    const ipc_grip *grip = &lag->grips[pair];
    const int count = lag->pairs.items[pair].count;
    const pair_slip s = ipc_pair_slip(nodes, &lag->pairs.items[pair], grip, places);
    const mat3 by_travel =
        mat3_scale_add(grip->limit * s.drag, mat3_point_inertia(grip->normal),
                       mat3_outer(grip->limit * s.easing * s.heading, s.heading));
    ipc_grip_spread(grip, count, by_travel, hessian);
}
