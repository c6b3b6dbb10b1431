#include "tools/cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "src/base/threads.h"
#include "src/io/names.h"

// Far more than can be run, and small enough that sizes made from it do not overflow.
#define MOST_STEPS 1000000000000L

// Only whole names match: an abbreviation would stop working when a flag is added.
static const flag *find_flag(const flag *taken, const char *word, size_t length)
{
    for (; taken->name; taken++)
        if (strlen(taken->name) == length && strncmp(taken->name, word, length) == 0) return taken;
    return NULL;
}

// Reads "--name", "--name=value" or "--name value" at words[*at], and moves to its last word.
static pb_status read_flag(arguments *parsed, int count, char **words, int *at, pb_error *error)
{
    const char *word = strcmp(words[*at], "-h") == 0 ? "--help" : words[*at];
    const size_t length = strcspn(word, "=");
    const flag *which = find_flag(parsed->taken, word, length);
    if (!which)
        return error_set(error, PB_ERROR_ARGUMENT, "unknown flag '%.*s'", (int)length, word);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !which->value)
        return error_set(error, PB_ERROR_ARGUMENT, "%s takes no value", which->name);
    if (!value && which->value) {
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
            return error_set(error, PB_ERROR_ARGUMENT, "%s needs a value: %s %s", word, word,
                             which->value);
        value = words[++*at];
    }
    text_list *values = &parsed->given[which - parsed->taken];
    values->items[values->count++] = value ? value : "";
    while (which->value && strstr(which->value, SEVERAL) && *at + 1 < count &&
           words[*at + 1][0] != '-')
        values->items[values->count++] = words[++*at];
    return PB_OK;
}

pb_status arguments_parse(arguments *parsed, const flag *taken, const char *operand, int count,
                          char **words, arena *memory, pb_error *error)
{
    size_t flag_count = 0;
    while (taken[flag_count].name) flag_count++;
    *parsed = (arguments){.taken = taken, .given = ARENA_ZEROED(memory, text_list, flag_count)};
    for (size_t i = 0; parsed->given && i < flag_count; i++)
        parsed->given[i].items = ARENA_ARRAY(memory, const char *, count);
    const bool is_optional = operand[0] == '[';
    char *noun = arena_format(memory, "%.*s", (int)strcspn(operand + is_optional, "]"),
                              operand + is_optional);
    if (!noun || !parsed->given || memory->failed) return error_no_memory(error);
    for (char *letter = noun; *letter; letter++) *letter = (char)tolower(*letter);

    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (!flags_ended && strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!flags_ended && words[at][0] == '-')
            TRY(read_flag(parsed, count, words, &at, error));
        else if (parsed->scene)
            return error_set(error, PB_ERROR_ARGUMENT, "'%s' is a second %s, after '%s'", words[at],
                             noun, parsed->scene);
        else
            parsed->scene = words[at];
    }
    if (!parsed->scene && !is_optional && !argument_text(parsed, "--help"))
        return error_set(error, PB_ERROR_ARGUMENT, "a %s file is needed", noun);
    return PB_OK;
}

void arguments_print_flags(FILE *stream, const flag *taken)
{
    enum { HELP_COLUMN = 26 };
    for (; taken->name; taken++) {
        int column = fprintf(stream, "  %s%s%s", taken->name, taken->value ? " " : "",
                             taken->value ? taken->value : "");
        if (column > HELP_COLUMN - 2) {
            (void)fputc('\n', stream);
            column = 0;
        }
        (void)fprintf(stream, "%*s%s\n", HELP_COLUMN - column, "", taken->help);
    }
}

text_list argument_list(const arguments *parsed, const char *name)
{
    const flag *which = find_flag(parsed->taken, name, strlen(name));
    return which ? parsed->given[which - parsed->taken] : (text_list){0};
}

const char *argument_text(const arguments *parsed, const char *name)
{
    const text_list values = argument_list(parsed, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

pb_status argument_threads(const arguments *parsed, int *threads, pb_error *error)
{
    long given = 0;
    TRY(argument_integer(parsed, "--threads", 1, MOST_THREADS, &given, error));
    *threads = (int)given;
    return PB_OK;
}

pb_status argument_positive(const arguments *parsed, const char *name, double *number,
                            pb_error *error)
{
    const char *text = argument_text(parsed, name);
    if (!text) return PB_OK;
    char *end;
    const double value = strtod(text, &end);
    if (*end || !(value > 0) || isinf(value))
        return error_set(error, PB_ERROR_ARGUMENT, "%s needs a number above 0, not '%s'", name,
                         text);
    *number = value;
    return PB_OK;
}

pb_status argument_choice(const arguments *parsed, const char *name, const char *words, int *choice,
                          pb_error *error)
{
    const char *text = argument_text(parsed, name);
    if (!text) return PB_OK;
    const int found = word_index(words, text, true);
    if (found < 0)
        return error_set(error, PB_ERROR_ARGUMENT, "%s is '%s', and must be one of: %s", name, text,
                         words);
    *choice = found;
    return PB_OK;
}

pb_status argument_integer(const arguments *parsed, const char *name, long least, long most,
                           long *number, pb_error *error)
{
    const char *text = argument_text(parsed, name);
    if (!text) return PB_OK;
    char *end;
    errno = 0;
    const long value = strtol(text, &end, 10);
    if (end == text || *end || value < least)
        return error_set(error, PB_ERROR_ARGUMENT, "%s needs a whole number from %ld up, not '%s'",
                         name, least, text);
    if (errno || value > most)
        return error_set(error, PB_ERROR_ARGUMENT, "%s can be %ld at most, not %s", name, most,
                         text);
    *number = value;
    return PB_OK;
}

pb_status argument_steps(const arguments *parsed, double timestep, long least, long *steps,
                         pb_error *error)
{
    const char *text = argument_text(parsed, "--duration");
    if (!text) return argument_integer(parsed, "--steps", least, MOST_STEPS, steps, error);
    if (argument_text(parsed, "--steps"))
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

#define SEPARATORS ", \t\n"

pb_status read_number_list(arena *memory, const char *text, pb_numbers *numbers, pb_error *error)
{
    double *values = ARENA_ARRAY(memory, double, strlen(text) / 2 + 1);
    if (!values) return error_no_memory(error);
    *numbers = (pb_numbers){.data = values};
    for (char *end; *(text += strspn(text, SEPARATORS)); text = end) {
        values[numbers->length++] = strtod(text, &end);
        if (end == text || !strchr(SEPARATORS, *end))
            return error_set(error, PB_ERROR_ARGUMENT, "'%.*s' is not a number",
                             (int)strcspn(text, SEPARATORS), text);
    }
    return numbers->length ? PB_OK : error_set(error, PB_ERROR_ARGUMENT, "there is no number");
}
