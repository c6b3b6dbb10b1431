#include "tools/cli/command.h"

const command identify_command = {
    .name = "identify", .summary = "", .flags = (const flag[]){COMMON_FLAGS}};
