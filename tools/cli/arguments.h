// The command line, parsed. A flag means the same in every subcommand that takes it.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <stdio.h>

#include "pullback/optimize.h"
#include "src/base/arena.h"

typedef struct {
    const char *name;  // such as "--steps"
    const char *value; // its placeholder, or NULL if it takes none; see SEVERAL
    const char *help;
} flag;

// Ends the placeholder of a flag that takes all words up to the next flag.
#define SEVERAL " ..."

typedef struct {
    const char **items;
    size_t count;
} text_list;

typedef struct {
    const char *scene; // the one word that is no flag's
    const flag *taken;
    text_list *given; // each flag's values, in order; "" where it takes none
} arguments;

// The flags that every subcommand takes. They end its list.
// clang-format off
#define COMMON_FLAGS                                                                             \
    {"--keyframe", "NAME", "start from this keyframe"},                                          \
    {"--set", "FIELD=VALUES", "set a field or an entry: 'ctrl=0.1,0.2', 'body_mass[trunk]=6'"},  \
    {"--option", "NAME=VALUE", "override an attribute of <option> or <flag>: 'integrator=RK4'"}, \
    {"--lenient", NULL, "warn of physics that is not implemented, and go on without it"},        \
    {"--floating", NULL, "give a URDF's base a free joint"},                                     \
    {"--package-path", "DIR:...", "also look for a URDF's packages in these folders"},           \
    {"--extension", "FILE", "load a shared library's forces and materials; may be repeated"},    \
    {"--threads", "N", "use at most this many (default: all cores); no result depends on it"},   \
    {"--json", NULL, "print JSON"},                                                              \
    {"--help", NULL, "print this help"},                                                         \
    {NULL, NULL, NULL}
// clang-format on

// `operand` is what the command's file is, such as "SCENE"; in brackets if it may be left out.
pb_status arguments_parse(arguments *parsed, const flag *taken, const char *operand, int count,
                          char **words, arena *memory, pb_error *error);

void arguments_print_flags(FILE *stream, const flag *taken);

// All of a flag's values; none if the subcommand does not take it.
text_list argument_list(const arguments *parsed, const char *name);

// A flag's last value, or NULL.
const char *argument_text(const arguments *parsed, const char *name);

// These leave the result as it is if the flag was not given. `words` has single spaces between the
// choices, and the result is the place of the one given.
pb_status argument_integer(const arguments *parsed, const char *name, long least, long most,
                           long *number, pb_error *error);
pb_status argument_positive(const arguments *parsed, const char *name, double *number,
                            pb_error *error);
pb_status argument_choice(const arguments *parsed, const char *name, const char *words, int *choice,
                          pb_error *error);

// What --threads asks for, or 0 for all cores.
pb_status argument_threads(const arguments *parsed, int *threads, pb_error *error);

// One or more, with commas or spaces between them. They need not be finite.
pb_status read_number_list(arena *memory, const char *text, pb_numbers *numbers, pb_error *error);

// The steps that --steps or --duration ask for. Leaves `steps` as it is if neither was given.
pb_status argument_steps(const arguments *parsed, double timestep, long least, long *steps,
                         pb_error *error);

// A file that a flag names and that cannot be opened is the user's mistake, and no failed job.
static inline pb_status as_bad_input(pb_status status)
{
    return status == PB_ERROR_FILE ? PB_ERROR_ARGUMENT : status;
}

#endif
