// Two-way coupling: the loads on the links that points touch.
//
// The contact law sees the motions V that the links have at the substep's end, and gives loads
// F(V). The rigid solver, with its constraints, turns loads w into motions V = G(w). Newton's
// method solves r = w - F(G(w)) = 0. With A = -dF/dV and W = dG/dw, its step is
//   (1 + W A) dV = -W r,  dw = -r - A dV.
// So a link may be any amount lighter than what it touches. A last, linear step gives the links
// just what the points lose, so momentum is kept however far the search has come.
#ifndef COUPLING_LINKS_H
#define COUPLING_LINKS_H

#include "src/coupling/frame.h"
#include "src/rigid/substep.h"

// Applies the yielding contacts, adds their loads to the frame's rigid inputs, and finds the rigid
// rates. `context` is the rigid solver's, with those inputs; `rigid` is assembled.
pb_status links_solve(const coupled_scene *scene, const solver_context *context,
                      coupler_frame *frame, rigid_frame *rigid);

#endif
