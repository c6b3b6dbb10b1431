#include "tools/cli/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

// Far more than can be run, and small enough that sizes made from it do not overflow.
#define MOST_STEPS 1000000000000L

static const struct {
    const char *name;
    const char *value; // its placeholder, or NULL if the flag takes none
} flags[FLAG_COUNT] = {
    [FLAG_STEPS] = {"--steps", "N"},
    [FLAG_DURATION] = {"--duration", "SECONDS"},
    [FLAG_SETTLE] = {"--settle", "N"},
    [FLAG_FIELDS] = {"--fields", "FIELD,..."},
    [FLAG_ENTRIES] = {"--entries", NULL},
    [FLAG_OBSERVE] = {"--observe", "FIELD,..."},
    [FLAG_EVERY] = {"--every", "N"},
    [FLAG_OUTPUT] = {"--output", "FILE"},
    [FLAG_SEED] = {"--seed", "N"},
    [FLAG_KEYFRAME] = {"--keyframe", "NAME"},
    [FLAG_SET] = {"--set", "FIELD=VALUES"},
    [FLAG_OPTION] = {"--option", "NAME=VALUE"},
    [FLAG_LENIENT] = {"--lenient", NULL},
    [FLAG_JSON] = {"--json", NULL},
    [FLAG_HELP] = {"--help", NULL},
    [FLAG_FLOATING] = {"--floating", NULL},
    [FLAG_PACKAGE_PATH] = {"--package-path", "DIR:..."},
};

// Only whole names match: an abbreviation would stop working when a flag is added.
static flag find_flag(flag_help taken, const char *word, size_t length)
{
    if (strcmp(word, "-h") == 0) return FLAG_HELP;
    for (flag which = 0; which < FLAG_COUNT; which++)
        if (taken[which] && strlen(flags[which].name) == length &&
            strncmp(flags[which].name, word, length) == 0)
            return which;
    return FLAG_COUNT;
}

// Reads "--name", "--name=value" or "--name value" at words[*at], and moves to its last word.
static pb_status read_flag(arguments *parsed, flag_help taken, int count, char **words, int *at,
                           pb_error *error)
{
    const char *word = words[*at];
    const size_t length = strcspn(word, "=");
    const flag which = find_flag(taken, word, length);
    if (which == FLAG_COUNT)
        return error_set(error, PB_ERROR_ARGUMENT, "unknown flag '%.*s'", (int)length, word);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !flags[which].value)
        return error_set(error, PB_ERROR_ARGUMENT, "%s takes no value", flags[which].name);
    if (!value && flags[which].value) {
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
            return error_set(error, PB_ERROR_ARGUMENT, "%s needs a value: %s %s", word, word,
                             flags[which].value);
        value = words[++*at];
    }
    text_list *values = &parsed->given[which];
    values->items[values->count++] = value ? value : "";
    return PB_OK;
}

pb_status arguments_parse(arguments *parsed, flag_help taken, int count, char **words,
                          arena *memory, pb_error *error)
{
    *parsed = (arguments){0};
    for (flag which = 0; which < FLAG_COUNT; which++)
        parsed->given[which].items = ARENA_ARRAY(memory, const char *, count);
    if (memory->failed) return error_no_memory(error);

    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (!flags_ended && strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!flags_ended && words[at][0] == '-')
            TRY(read_flag(parsed, taken, count, words, &at, error));
        else if (parsed->scene)
            return error_set(error, PB_ERROR_ARGUMENT, "'%s' is a second scene, after '%s'",
                             words[at], parsed->scene);
        else
            parsed->scene = words[at];
    }
    if (!parsed->scene && !argument_text(parsed, FLAG_HELP))
        return error_set(error, PB_ERROR_ARGUMENT, "a scene file is needed");
    return PB_OK;
}

void arguments_print_flags(FILE *stream, flag_help taken)
{
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if (!taken[which]) continue;
        const int room = 20 - (int)strlen(flags[which].name);
        (void)fprintf(stream, "  %s %-*s %s\n", flags[which].name, room,
                      flags[which].value ? flags[which].value : "", taken[which]);
    }
}

const char *argument_text(const arguments *parsed, flag which)
{
    const text_list values = parsed->given[which];
    return values.count ? values.items[values.count - 1] : NULL;
}

pb_status argument_integer(const arguments *parsed, flag which, long least, long most, long *number,
                           pb_error *error)
{
    const char *text = argument_text(parsed, which);
    if (!text) return PB_OK;
    char *end;
    errno = 0;
    const long value = strtol(text, &end, 10);
    if (end == text || *end || value < least)
        return error_set(error, PB_ERROR_ARGUMENT, "%s needs a whole number from %ld up, not '%s'",
                         flags[which].name, least, text);
    if (errno || value > most)
        return error_set(error, PB_ERROR_ARGUMENT, "%s can be %ld at most, not %s",
                         flags[which].name, most, text);
    *number = value;
    return PB_OK;
}

pb_status argument_steps(const arguments *parsed, double timestep, long least, long *steps,
                         pb_error *error)
{
    const char *text = argument_text(parsed, FLAG_DURATION);
    if (!text) return argument_integer(parsed, FLAG_STEPS, least, MOST_STEPS, steps, error);
    if (argument_text(parsed, FLAG_STEPS))
        return error_set(error, PB_ERROR_ARGUMENT, "give --steps or --duration, not both");
    char *end;
    const double duration = strtod(text, &end), count = round(duration / timestep);
    if (end == text || *end || !(duration >= 0))
        return error_set(error, PB_ERROR_ARGUMENT, "--duration needs seconds from 0 up, not '%s'",
                         text);
    if (count < (double)least || count > (double)MOST_STEPS)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "--duration %s is %g steps of %g s, and must be %ld to %ld", text, count,
                         timestep, least, MOST_STEPS);
    *steps = (long)count;
    return PB_OK;
}
