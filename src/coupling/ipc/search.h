// How far along a direction a solve goes. Each call leaves the iterate evaluated, as the last.
#ifndef COUPLING_IPC_SEARCH_H
#define COUPLING_IPC_SEARCH_H

#include "src/coupling/ipc/direction.h"
#include "src/coupling/ipc/path.h"

// From the substep's start to a first guess. If the pins, tools and mocap bodies cannot simply be
// put at their targets, they are all left where they are. False if there is no memory, as below.
bool ipc_guess(ipc_path *path);

// To about the least potential on the free part of the direction. The length is 0 if nothing there
// is lower.
//
// A straight step stretches a stiff body that turns, which the next one mends. So a whole step that
// only the elements make higher is taken all the same, for one of the `leaps`.
bool ipc_descend(ipc_path *path, const ipc_finder *finder, int *leaps, double *length);

// As far as is free, for a direction that drags.
bool ipc_drag(ipc_path *path, double *length);

#endif
