// A gradient check's report on standard output.
#ifndef CLI_GRADCHECK_OUTPUT_H
#define CLI_GRADCHECK_OUTPUT_H

#include "tools/cli/scene.h"

pb_status gradcheck_print_table(scene *loaded, const pb_gradcheck_options *options,
                                const pb_gradcheck_result *report, pb_error *error);
pb_status gradcheck_print_json(scene *loaded, const pb_gradcheck_options *options,
                               const pb_gradcheck_result *report, pb_error *error);

#endif
