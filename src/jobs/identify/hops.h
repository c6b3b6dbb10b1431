// A contact that begins one step sooner makes the cost jump, so a minimum may be only that of a
// small smooth piece. These try points that no gradient leads to.
#ifndef JOBS_IDENTIFY_HOPS_H
#define JOBS_IDENTIFY_HOPS_H

#include "src/jobs/identify/step.h"

// Moves `now`, and the stepper's score, to a point that is clearly better, if it finds one.
pb_status hop(stepper *s, bool *has_moved);

#endif
