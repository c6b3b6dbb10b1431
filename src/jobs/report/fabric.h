// The meshes of a motion over time, in bounded memory, and their records on a page.
#ifndef JOBS_REPORT_FABRIC_H
#define JOBS_REPORT_FABRIC_H

#include "src/jobs/report/moment.h"
#include "src/jobs/report/shown_mesh.h"
#include "src/jobs/report/track.h"

typedef struct fabric_part fabric_part;

// Start one with its first three members, and free its track whether or not opening fails.
typedef struct {
    const scenery *scenery;
    const shown_mesh *meshes;
    const pb_motion *motion; // NULL for a simulation
    fabric_part *parts;      // for the meshes that the motion has
    size_t part_count;
    size_t weight; // the number of particles that take as much room on a page
    track moments;
} fabric;

// The budget is in particles times moments.
pb_status fabric_open(fabric *made, size_t budget, arena *memory, pb_error *error);

pb_status fabric_add(fabric *made, moment now, arena *scratch, pb_error *error);

// After the last moment, with the simulation that has the motion's parameters.
pb_status fabric_write(fabric *made, pb_sim *sim, arena *scratch, FILE *stream, pb_error *error);

#endif
