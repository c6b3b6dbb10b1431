// How far Newton's method goes along a direction.
//
// A straight step stretches a stiff body that turns, so a line search cuts it short, though the
// next step would have undone the stretch. Whole steps are therefore taken on trial (the watchdog
// of Chamberlain and others, 1982). If a few of them get no lower than the line search did, the
// method goes back there, and searches every line for a while.
#ifndef FEM_SEARCH_H
#define FEM_SEARCH_H

#include "src/fem/direction.h"

typedef struct {
    const step_problem *problem;
    const vertex_body *body;
    direction_finder finder;
    vec3 *momenta, *right_side, *direction;
    iterate at, trial;

    vec3 *fallback;        // the steps that the line search gave
    double fallback_value; // [J]
    int strikes;           // whole steps on trial since then
    int caution;           // cut steps to take before the next trial
} descent;

// False if there is no memory.
bool descent_make(const step_problem *problem, descent *d);

// Moves `at`. Returns false if it cannot: there is no direction, or nothing along it is lower.
bool descent_advance(descent *d, bool has_direction);

// Whether the last move, from a residual of this norm, shows that round-off lets it get no nearer.
bool descent_has_stalled(const descent *d, double earlier_norm);

#endif
