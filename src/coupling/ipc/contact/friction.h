// Lagged friction. Two primitives slip by u, the part across their normal of sum of w_k (x_k -
// start_k). The force against that is mu N f(|u|), with the f of src/fem/stiction.h. N, the normal
// and the weights are those of other places, so it has a potential.
#ifndef COUPLING_IPC_CONTACT_FRICTION_H
#define COUPLING_IPC_CONTACT_FRICTION_H

#include "src/coupling/ipc/contact/barrier.h"

// The same struct holds the cotangents.
typedef struct ipc_grip {
    vec3 normal;
    double limit; // mu N [N]
    double weights[IPC_PAIR_NODES];
} ipc_grip;

typedef struct {
    vec3 travel, slip; // the whole sum, and u [m]
    vec3 heading;      // u / |u|, or zero
    double length;     // |u|
    double drag;       // f(|u|) / |u| [1/m]
    double easing;     // |u| times its derivative, which tends to zero with u
} pair_slip;

pair_slip ipc_pair_slip(const ipc_nodes *nodes, const ipc_pair *pair, const ipc_grip *grip,
                        const vec3 *places);

// The sphere or capsule that has one of the two primitives, or NULL. It rubs with the point of its
// frame that is at the other's closest point.
static inline const ipc_owner *round_owner(const ipc_nodes *nodes, const ipc_pair *pair)
{
    const ipc_owner *first = owner_of(nodes->law->surfaces, pair->first);
    const ipc_owner *second = owner_of(nodes->law->surfaces, pair->second);
    return is_round(first) ? first : is_round(second) ? second : NULL;
}

// From the derivative of the force by the slip.
static inline void ipc_grip_spread(const ipc_grip *grip, int count, mat3 by_travel,
                                   ipc_hessian *hessian)
{
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            hessian->blocks[a][b] = mat3_scale(grip->weights[a] * grip->weights[b], by_travel);
}

double ipc_friction_potential(const ipc_nodes *nodes, const ipc_lag *lag, const vec3 *places,
                              vec3 *gradient);

#endif
