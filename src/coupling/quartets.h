// The work of impulses.h on four contacts at a time, one in each lane.
//
// A quartet is four contacts in a row, of one set with one obstacle, that are under the plain law:
// none has a bond, bounces or is pressed. Each is its point's only one in the list, so what the law
// needs is gathered once for all trials of the carriers' motions.
#ifndef COUPLING_QUARTETS_H
#define COUPLING_QUARTETS_H

#include "src/coupling/frame.h"
#include "src/math/wide_vec3.h"

typedef struct {
    wide_vec3 arm, normal, before; // as in a contact and its view
    wide rate, nearness;           // the second is the law's weight
    wide_vec3 change;              // [m/s] in the last trial
    int points[WIDE_LANES];
} quartet;

// A stretch of a list: quartets of one set and obstacle, or contacts that go one by one.
typedef struct {
    point_contacts contacts;
    quartet *quartets; // or NULL
} contact_run;

// Gathers the quartets that follow each other from the k-th contact on, and sets their contacts'
// `before`. The run may be empty.
contact_run quartets_gather(const coupler_frame *frame, point_contacts list, int k, double substep,
                            quartet *room);

// As impulses_try, impulses_add_slopes and impulses_keep.
void quartets_try(const coupler_frame *frame, contact_run run, spatial *sizes);
void quartets_add_slopes(const coupler_frame *frame, contact_run run, spatial *columns);
void quartets_keep(const coupler_frame *frame, contact_run run);

#endif
