// How the contacts' forces change with one entry of the state, at a fixed acceleration. Each force
// depends on the poses and motions of two bodies alone, and six passes of its adjoint give all of
// those derivatives.
#ifndef ADJOINT_RIGID_JACOBIAN_CONTACTS_H
#define ADJOINT_RIGID_JACOBIAN_CONTACTS_H

#include "adjoint/rigid/block.h"
#include "src/rigid/dynamics.h"

typedef struct contact_slopes contact_slopes;

typedef struct {
    const rigid_model *model;
    const spatial *axes, *velocities, *accelerations;
    contact_slopes *items; // of the contacts that push
    int count;
} contact_forces;

// Adds each contact's force to `sums`, at its bodies' dofs. The motions' cotangents are zero, and
// so is `motions->u`; they are left so. Returns false if there is no memory.
bool contact_forces_linearize(const rigid_system *system, const dynamics *d,
                              const row_motions *motions, const rigid_system_bar *unread,
                              arena *scratch, spatial *sums, contact_forces *result);

// These add the change of the force on each dof's own bodies to `changes`.
void contact_forces_displace(const contact_forces *forces, int dof, spatial *changes);
void contact_forces_speed_up(const contact_forces *forces, int dof, spatial *changes);

#endif
