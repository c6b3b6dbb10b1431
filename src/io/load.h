// From sources to a model.
#ifndef IO_LOAD_H
#define IO_LOAD_H

#include "src/io/sources.h"

// The sources lie in `memory`, or are NULL for lack of it. The arena goes to the model, or is
// freed.
pb_model *model_from_sources(arena *memory, model_sources *sources, pb_error *error);

#endif
