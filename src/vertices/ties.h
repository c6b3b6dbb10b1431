// A link as a solver's own solve sees it: a spring from one vertex to where the link would take it,
// as stiff as that vertex's share of the link's inertia. src/coupling/attachments makes them.
//
// With u the vertex's step and d = target - u, the force is K d. That of a contact is the nearest
// force within Coulomb's cone, in the measure of 1 / K. Both have the potential force . d / 2.
#ifndef VERTICES_TIES_H
#define VERTICES_TIES_H

#include "src/math/mat3.h"

// The same struct holds the cotangents.
typedef struct {
    mat3 stiffness; // K [N/m], symmetric
    vec3 target;    // [m]
    int point;      // in its set

    bool is_contact;
    vec3 normal;
    double along, across; // [N/m] K's eigenvalues, along the normal and across it
    double friction;
} vertex_tie;

// Those of a set go body by body.
typedef struct {
    const vertex_tie *items;
    int count;
} tie_list;

typedef enum { TIE_OPEN, TIE_HOLDS, TIE_SLIDES } tie_mode;

typedef struct {
    tie_mode mode;
    vec3 way, force; // d [m], and [N] on the vertex

    // Where it slides, the force is push (normal + friction direction).
    double depth, slip; // [m] d along the normal, and the length of the rest
    vec3 direction;     // of that rest, or zero
    double push, slope; // [N], and [N/m] its derivative by the depth
} tie_state;

tie_state tie_state_at(const vertex_tie *tie, vec3 step);

// [N/m] minus the force's derivative by the step. It is positive semidefinite.
mat3 tie_hessian(const vertex_tie *tie, vec3 step);

// The symmetric matrix with one eigenvalue along a unit normal, and another across it.
mat3 tie_matrix(vec3 normal, double along, double across);

// [m] A solve has changed the step as if the tie's force were linear in it. This is how much
// farther the true force moves the vertex if all other vertices stay. `block` [N/m] is the vertex's
// own in that solve's matrix. The tie and the rest of it are springs in series: a softer tie.
vec3 tie_correction(const vertex_tie *tie, vec3 step, vec3 change, mat3 block);

#endif
