// From a scene file to its description.
#ifndef IO_READ_H
#define IO_READ_H

#include "pullback/model.h"
#include "src/engine/description.h"

// The first half of pb_model_load. The description and the warnings lie in the report's arena.
pb_status scene_read(const char *path, const pb_load_options *options, load_report *report,
                     scene_description *scene);

#endif
