// From the flags of `pullback identify` to the library's options.
#ifndef CLI_IDENTIFY_OPTIONS_H
#define CLI_IDENTIFY_OPTIONS_H

#include "tools/cli/scene.h"

pb_status identify_read_options(scene *loaded, pb_identify_options *options, pb_error *error);

#endif
