// Subcommands. main.c parses the flags, loads the scene and reports what a subcommand returns.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "tools/cli/scene.h"

typedef struct {
    const char *name;
    const char *operand;        // what the file that it takes is; NULL is "SCENE"
    const char *summary;        // one line
    const char *description;    // for its own help
    const flag *flags;          // the last has no name
    pb_override default_option; // if it has a name, applies unless --option gives the same
    bool opens_scene;           // `run` does so itself, as its file is no scene
    bool catches_signals;       // `run` does so itself, once it has work that must not be cut short
    pb_status (*run)(scene *loaded, pb_error *error);
} command;

extern const command info_command, run_command, gradcheck_command, optimize_command,
    identify_command, mesh_command;

#endif
