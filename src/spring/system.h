// What one simulation derives from the parameters of its networks.
#ifndef SPRING_SYSTEM_H
#define SPRING_SYSTEM_H

#include "src/spring/law.h"
#include "src/spring/model.h"
#include "src/vertices/frame.h"

// What a simulation, or its adjoint, has for each network.
typedef struct {
    spring *springs;       // for each slot: the constants, or their cotangents
    sparse_solver *solver; // NULL for an explicit network
} network_room;

// Zeroed. Check the arena afterwards.
network_room *network_rooms_new(const spring_model *model, arena *memory);

typedef struct {
    const spring_model *model;
    vertex_system vertices;
    network_room *rooms;
} spring_system;

pb_status spring_system_prepare(const spring_system *system, const solver_context *context);

// [s^2] q = give_factor (n_a / m_a + n_b / m_b), where n counts a vertex's springs. By Cauchy's
// inequality, all springs together then take less than a quarter from M / h^2.
static inline double give_factor(const network *net, double substep)
{
    const double reach = net->description->beta * substep;
    return 4 * reach * reach;
}

#endif
