// The value of --set: "field=numbers", "field[label]=numbers" or "field[label][index]=number".
#ifndef CLI_ASSIGNMENT_H
#define CLI_ASSIGNMENT_H

#include "tools/cli/scene.h"

// Sets the scene's simulation, and adds the fields to its `changed`.
pb_status assignment_apply(scene *loaded, const char *text, pb_error *error);

#endif
