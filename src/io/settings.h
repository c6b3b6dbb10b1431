// The second half of <set>.
#ifndef IO_SETTINGS_H
#define IO_SETTINGS_H

#include "pullback/model.h"

// Writes the scene's settings into the start of a model that nothing else has seen yet.
pb_status settings_apply(pb_model *model, pb_error *error);

#endif
