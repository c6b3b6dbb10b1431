// The way from a reader to the engine.
#ifndef ENGINE_CREATE_H
#define ENGINE_CREATE_H

#include "pullback/model.h"
#include "src/engine/description.h"

// Builds a model from a description that lies, with the report's warnings, in the report's arena.
// On success the model takes that arena over and leaves it empty; the caller frees it either way.
pb_model *model_create(const scene_description *scene, load_report *report);

#endif
