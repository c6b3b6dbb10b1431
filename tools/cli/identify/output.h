// The result of `pullback identify`, on standard output.
#ifndef CLI_IDENTIFY_OUTPUT_H
#define CLI_IDENTIFY_OUTPUT_H

#include "tools/cli/scene.h"

pb_status identify_print_tables(scene *loaded, const pb_identify_result *result, pb_error *error);
void identify_print_json(const scene *loaded, const pb_identify_result *result);

#endif
