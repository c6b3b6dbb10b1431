// The unknowns of a fit: which they are, and how the search moves them.
#ifndef JOBS_IDENTIFY_UNKNOWNS_H
#define JOBS_IDENTIFY_UNKNOWNS_H

#include "src/jobs/identify/fit.h"

// From the options, with the start values that `sim` has.
pb_status unknowns_read(fit *problem, pb_sim *sim);

// Writes `values` into the fit's `parameters`.
void unknowns_apply(const fit *problem, const double *values);

// d value / d coordinate
static inline double unknown_slope(const unknown *u, double value)
{
    return u->is_log ? value : 1;
}

// A change of the coordinate that is about as large as the value.
static inline double unknown_reach(const unknown *u, double value)
{
    return u->is_log ? 1 : larger(fabs(value), u->typical);
}

// Whether a change by its reach moves the channels by less than 1e-9 of their spread, given its
// entry on the Gauss-Newton diagonal and the score's signal.
static inline bool effect_is_round_off(const unknown *u, double value, double diagonal,
                                       double signal)
{
    const double reach = unknown_reach(u, value);
    return diagonal * reach * reach <= 1e-18 * signal;
}

// The change of the coordinate that takes `value` to `aim`.
static inline double unknown_distance(const unknown *u, double value, double aim)
{
    return u->is_log ? log(aim / value) : aim - value;
}

// Changes the coordinates, within the bounds, to unit quaternions and possible inertias.
void unknowns_move(const fit *problem, const double *from, const double *changes, double *moved);

double priors_cost(const fit *problem, const double *values);

#endif
