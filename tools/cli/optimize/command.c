#include "tools/cli/command.h"

const command optimize_command = {
    .name = "optimize", .summary = "", .flags = (const flag[]){COMMON_FLAGS}};
