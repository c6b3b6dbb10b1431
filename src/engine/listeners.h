// How a simulation's calls reach its listeners.
#ifndef ENGINE_LISTENERS_H
#define ENGINE_LISTENERS_H

#include "pullback/listener.h"
#include "src/engine/sim.h"

// Notes where `length` numbers from `first` on, in a role's buffer, are about to change or just
// have.
void listeners_compare(pb_sim *sim, pb_role role, size_t first, size_t length, const double *other);

// Notes these changes for every link.
void listeners_note(pb_sim *sim, unsigned changes);

// Calls those that have something noted, unless this is within a step, which does so at its end.
void listeners_notify(pb_sim *sim);

pb_status listeners_before_step(pb_sim *sim, pb_error *error);

// The simulation is being freed.
void listeners_abandon(pb_sim *sim);

#endif
