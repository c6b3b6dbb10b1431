// Enters contacts in a frame, with the sites that they need.
#ifndef COUPLING_PAIRS_SITES_H
#define COUPLING_PAIRS_SITES_H

#include "src/coupling/pairs/frame.h"
#include "src/coupling/pairs/members.h"
#include "src/coupling/pairs/touch.h"

// The frame's lists grow in scratch memory. Start one with these two, and the rest zero.
typedef struct {
    const meeting *met;
    pairs_frame *frame;
    int *site_numbers[MATTER_COUNT]; // plus 1, by point
    int term_count;                  // of the contacts
} contact_builder;

// The points of the target whose weighted mean a contact's foot is.
typedef struct {
    const member_point *points;
    const double *weights;
    int count;
} contact_foot;

// One that is far from closing only marks its seeker as near something. False if there is no
// memory.
bool contact_enter(contact_builder *builder, const pair_search *search, const member_point *seeker,
                   pair_touch found, contact_foot foot);

// Completes the sites once all are entered. In a loop of their own, the reads wait for memory
// together.
void sites_read_velocities(const meeting *met, const pairs_frame *frame);

#endif
