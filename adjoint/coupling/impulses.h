#ifndef ADJOINT_COUPLING_IMPULSES_H
#define ADJOINT_COUPLING_IMPULSES_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/impulses.h"

// From the cotangents of the results and the carriers' loads. This includes the search for the
// contacts: their distances and normals.
void impulses_apply_adjoint(const coupler_frame *frame, point_contacts list, double substep,
                            const coupler_frame_bar *frame_bar);

// Adds what that would give the links' motions for the yielding contacts, and changes nothing else.
// `motions_bar` has six numbers for each link.
void impulses_motions_adjoint(const coupler_frame *frame, double substep,
                              const coupler_frame_bar *frame_bar, double *motions_bar);

#endif
