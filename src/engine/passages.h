// Warnings of what the impulse coupler lets pass through a mesh, since only vertices touch.
#ifndef ENGINE_PASSAGES_H
#define ENGINE_PASSAGES_H

#include "src/engine/description.h"

pb_status warn_of_passages(const scene_description *scene, load_report *report);

#endif
