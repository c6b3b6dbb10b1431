// The way from a reader to the engine.
#ifndef ENGINE_CREATE_H
#define ENGINE_CREATE_H

#include "pullback/model.h"
#include "src/engine/description.h"

// Completes the signals' descriptions, in a model that has all other fields and no values yet.
typedef pb_status source_finder(pb_model *model, load_report *report);

// Builds a model from a description that lies, with the report's warnings, in the report's arena.
// On success the model takes that arena over and leaves it empty; the caller frees it either way.
pb_model *model_create(const scene_description *scene, source_finder *find_sources,
                       load_report *report);

#endif
