#include "src/engine/shortage.h"

#include "src/base/memory.h"

#define COARSER ": make the meshes coarser"
#define WIDER ": widen their spacing"

static const char *const NEEDS[SOLVER_COUNT] = {
    [SOLVER_rigid] = "the rigid bodies' contacts and constraints: look for geoms that overlap, or "
                     "keep some apart with contype and conaffinity",
    [SOLVER_mpm] = "the material points" WIDER,
    [SOLVER_fem] = "the finite elements" COARSER ", or use an explicit integrator",
    [SOLVER_heat] = "the elements of heat" COARSER,
    [SOLVER_spring] = "the springs: use fewer, or an explicit integrator",
    [SOLVER_sph] = "the smoothed particles" WIDER,
    [SOLVER_pbd] = "the position-based bodies: widen their spacing, or take fewer sweeps",
    [SOLVER_smoke] = "the smoke: give it fewer cells",
    [SOLVER_hybrid] = "the hybrid bodies" WIDER,
    [SOLVER_pairs] = "the contacts between two kinds of matter: make either coarser",
    [SOLVER_attachments] = "the ties between vertices and links: let fewer links of one tree "
                           "hold or touch a mesh",
    [SOLVER_sap] = "SAP's contacts and solve" COARSER,
    [SOLVER_ipc] = "IPC's contacts and solve" COARSER,
    [SOLVER_coupling] = "the contacts of links, tools and matter: make the matter coarser, or let "
                        "fewer bodies touch",
    [SOLVER_sensors] = "the sensors: use fewer",
    [SOLVER_ghosts] = "the ghosts: use fewer",
    [SOLVER_targets] = "the targets: give them fewer points",
    [SOLVER_thermal] = "the temperature sensors: give them fewer cells",
    [SOLVER_pads] = "the tactile pads: give them fewer markers or samples",
    [SOLVER_scanners] = "the lidars and depth cameras: give them fewer rays",
    [SOLVER_signals] = "the signals: shorten their delays"};

pb_status shortage_for(const char *need, pb_status status, pb_error *error)
{
    if (status == PB_ERROR_MEMORY && error && strcmp(error->message, NO_MEMORY_MESSAGE) == 0)
        error_write(error, status, NO_MEMORY_MESSAGE " for %s", need);
    return status;
}

pb_status shortage_in(const solver_slot *slot, pb_status status, pb_error *error)
{
    return shortage_for(NEEDS[slot->number] ? NEEDS[slot->number] : slot_name(slot), status, error);
}

pb_status shortage_with_limit(pb_status status, pb_error *error)
{
    if (status != PB_ERROR_MEMORY || !error) return status;
    const memory_room room = memory_available();
    const pb_error cause = *error;
    return error_set(error, status, "%.800s; %s %.3g GB", cause.message, room.limit,
                     1e-9 * room.bytes);
}
