// What `pullback optimize` prints: tables, or JSON.
#ifndef CLI_OPTIMIZE_OUTPUT_H
#define CLI_OPTIMIZE_OUTPUT_H

#include "tools/cli/scene.h"

pb_status optimize_print(scene *loaded, const pb_optimize_options *options,
                         const pb_optimize_result *result, pb_error *error);

#endif
