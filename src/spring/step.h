// A network's part of a substep: the steps u = h v' of its vertices.
//
// An explicit network takes its forces at the start. An implicit one takes them at the share beta
// of the way, and linearises them about the guess u0, in which free vertices keep their velocity:
//   R(u) = D u - b - f(x + beta u0, u0 / h) + A (u - u0) = 0.
// src/vertices/balance.h has D and b, and src/spring/law.h has f and A.
#ifndef SPRING_STEP_H
#define SPRING_STEP_H

#include "src/spring/system.h"
#include "src/vertices/balance.h"

// Where the springs are evaluated.
typedef struct {
    const network *net;
    const spring *springs;
    const vec3 *places;
    const vec3 *motions; // the velocities, or u0
    double rate;         // which turns those into velocities
    spring_weights weights;
} spring_point;

// Its `places` are NULL if there is no memory.
spring_point spring_point_of(const network *net, const spring *springs,
                             const vertex_balance *balance, arena *scratch);

// Fewer springs take less time than starting threads does.
static inline int spring_threads(const network *net, int threads)
{
    return net->order.count < 8192 ? 1 : threads;
}

static inline vec3 slot_difference(const network *net, const vec3 *vectors, int slot)
{
    const int *ends = net->order.corners + 2 * (size_t)slot;
    return net->axes * (vectors[ends[1]] - vectors[ends[0]]);
}

// Adds the vector at the slot's second end, and takes it from the first.
static inline void slot_spread(const network *net, vec3 *vectors, int slot, vec3 vector)
{
    const int *ends = net->order.corners + 2 * (size_t)slot;
    vectors[ends[0]] -= vector;
    vectors[ends[1]] += vector;
}

// Takes f from the residuals, unless they are NULL, and writes D + A, unless `matrix` is NULL.
// False if a spring with a rest length has no direction.
bool assemble_springs(const spring_point *point, const vec3 *diagonal, int threads, vec3 *residuals,
                      double *matrix);

pb_status network_step(const network *net, const network_room *room, const vertex_balance *balance,
                       const solver_context *context);

#endif
