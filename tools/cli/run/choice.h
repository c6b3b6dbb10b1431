// What `pullback run` writes where its flags leave that open.
#ifndef CLI_RUN_CHOICE_H
#define CLI_RUN_CHOICE_H

#include "tools/cli/scene.h"

// The fields of --observe. By default an NPZ file has every state. Text and plots have bodies'
// centres of mass in place of their particles, and a VTK series needs no list.
pb_status run_choose_fields(scene *loaded, field_list *observed, pb_error *error);

// Warns if particles make the output very large.
void run_warn_of_size(scene *loaded, field_list observed, long rows);

#endif
