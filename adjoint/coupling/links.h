// The adjoint of the solution, not of the search. The links' motions have the cotangent m with
//   (1 + W A)^T m = what the points and the loads give them directly.
// It goes through the rigid solver, where it adds W^T m to the loads' cotangents, and only then do
// those go through the contact law.
#ifndef ADJOINT_COUPLING_LINKS_H
#define ADJOINT_COUPLING_LINKS_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/links.h"

// `context` is the rigid solver's, with the frame's inputs. The cotangents of those hold what the
// rigid rates gave, and nothing else. Returns false if there is no memory.
bool links_solve_adjoint(const coupled_scene *scene, const adjoint_context *context,
                         const coupler_frame *frame, const rigid_frame *rigid,
                         const coupler_frame_bar *frame_bar, const coupled_scene_bar *bar);

#endif
