// The shapes of a replay on its page. A cast is the frames and props of one motion.
#ifndef JOBS_REPORT_CAST_H
#define JOBS_REPORT_CAST_H

#include "src/jobs/report/contents.h"
#include "src/jobs/report/shown_mesh.h"

struct staged_model {
    scenery scenery;
    size_t first_surface; // on the page
    shown_mesh *meshes;   // one for each of the scenery's
    staged_model *next;
};

// Puts a model's surfaces on the page, unless they are there.
pb_status stage_model(page *p, const pb_model *model, const staged_model **staged);

// The index of the cast with a simulation's parameters, which is added if it is new.
pb_status stage_cast(page *p, const staged_model *staged, pb_sim *sim, size_t *index);

#endif
