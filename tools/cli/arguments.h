// The command line, parsed. A flag means the same in every subcommand that takes it.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <stdio.h>

#include "src/base/arena.h"

typedef enum {
    FLAG_STEPS,
    FLAG_DURATION,
    FLAG_SETTLE,
    FLAG_FIELDS,
    FLAG_ENTRIES,
    FLAG_OBSERVE,
    FLAG_EVERY,
    FLAG_OUTPUT,
    FLAG_SEED,
    FLAG_KEYFRAME,
    FLAG_SET,
    FLAG_OPTION,
    FLAG_LENIENT,
    FLAG_FLOATING,
    FLAG_PACKAGE_PATH,
    FLAG_JSON,
    FLAG_HELP,
    FLAG_COUNT
} flag;

typedef struct {
    const char **items;
    size_t count;
} text_list;

typedef struct {
    const char *scene;
    text_list given[FLAG_COUNT]; // each flag's values, in order; "" where it takes none
} arguments;

// What a subcommand says of a flag that it takes; NULL where it does not take it.
typedef const char *const flag_help[FLAG_COUNT];

// The flags that every subcommand takes.
#define COMMON_FLAGS                                                                  \
    [FLAG_KEYFRAME] = "start from this keyframe",                                     \
    [FLAG_SET] = "set a field or an entry: 'ctrl=0.1,0.2', 'body_mass[trunk]=6'",     \
    [FLAG_OPTION] = "override an attribute of <option> or <flag>: 'integrator=RK4'",  \
    [FLAG_LENIENT] = "warn of physics that is not implemented, and go on without it", \
    [FLAG_FLOATING] = "give a URDF's base a free joint",                              \
    [FLAG_PACKAGE_PATH] = "also look for a URDF's packages in these folders",         \
    [FLAG_JSON] = "print JSON", [FLAG_HELP] = "print this help"

pb_status arguments_parse(arguments *parsed, flag_help taken, int count, char **words,
                          arena *memory, pb_error *error);

void arguments_print_flags(FILE *stream, flag_help taken);

// A flag's last value, or NULL.
const char *argument_text(const arguments *parsed, flag which);

// Leaves `number` as it is if the flag was not given.
pb_status argument_integer(const arguments *parsed, flag which, long least, long most, long *number,
                           pb_error *error);

// The steps that --steps or --duration ask for. Leaves `steps` as it is if neither was given.
pb_status argument_steps(const arguments *parsed, double timestep, long least, long *steps,
                         pb_error *error);

#endif
