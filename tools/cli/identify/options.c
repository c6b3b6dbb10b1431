#include "tools/cli/identify/options.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// A flag's value, cut at its last '=', since a label may hold one.
typedef struct {
    const char *flag, *form, *whole;
    const char *entries, *rest;
} pair;

static pb_status refuse(const pair *given, pb_error *error)
{
    return error_set(error, PB_ERROR_ARGUMENT, "%s needs %s, not '%.300s'", given->flag,
                     given->form, given->whole);
}

static pb_status cut(arena *memory, const char *equals, pair *given, pb_error *error)
{
    if (!equals) return refuse(given, error);
    given->entries = arena_format(memory, "%.*s", (int)(equals - given->whole), given->whole);
    given->rest = equals + 1;
    return given->entries ? PB_OK : error_no_memory(error);
}

// Reads a number, or leaves it as it is if there is none. Returns whether there was.
static bool take_number(const char **text, double *number)
{
    char *end;
    const double value = strtod(*text, &end);
    if (end == *text) return false;
    *number = value;
    *text = end;
    return true;
}

static bool take_sign(const char **text, char sign)
{
    const bool is_there = **text == sign;
    *text += is_there;
    return is_there;
}

static bool read_bounds(const pair *given, void *item)
{
    pb_bounds *bounds = item;
    const char *rest = given->rest;
    *bounds = (pb_bounds){given->entries, -INFINITY, INFINITY};
    take_number(&rest, &bounds->lower);
    if (!take_sign(&rest, ':')) return false;
    take_number(&rest, &bounds->upper);
    return !*rest;
}

static bool read_prior(const pair *given, void *item)
{
    pb_prior *prior = item;
    const char *rest = given->rest;
    *prior = (pb_prior){.entries = given->entries, .mean = NAN};
    if (strchr(rest, ':') && !(take_number(&rest, &prior->mean) && take_sign(&rest, ':')))
        return false;
    if (!take_number(&rest, &prior->deviation)) return false;
    prior->relative = take_sign(&rest, '%');
    if (prior->relative) prior->deviation /= 100;
    return !*rest;
}

static bool read_weight(const pair *given, void *item)
{
    pb_weight *weight = item;
    const char *rest = given->rest;
    weight->entries = given->entries;
    return take_number(&rest, &weight->weight) && !*rest;
}

static bool read_mapping(const pair *given, void *item)
{
    *(pb_mapping *)item = (pb_mapping){given->entries, given->rest};
    return true;
}

static bool read_clouds(const pair *given, void *item)
{
    *(pb_cloud_series *)item = (pb_cloud_series){given->entries, .pattern = given->rest};
    return *given->rest;
}

// In a mapping, or with files, both sides may hold an '=', so it is cut at the first outside of
// brackets.
static const char *mapping_sign(const char *text)
{
    for (int depth = 0; *text; text++) {
        if (*text == '=' && depth <= 0) return text;
        depth += (*text == '[') - (*text == ']');
    }
    return NULL;
}

// NULL on failure.
static void *read_pairs(scene *loaded, pair given, size_t item_size,
                        bool (*read)(const pair *, void *), size_t *count, pb_error *error)
{
    const text_list texts = argument_list(&loaded->flags, given.flag);
    char *items = arena_take(&loaded->memory, item_size * texts.count);
    pb_status status = items ? PB_OK : error_no_memory(error);
    for (size_t i = 0; i < texts.count && status == PB_OK; i++) {
        given.whole = texts.items[i];
        const bool ends_in_text = read == read_mapping || read == read_clouds;
        status = cut(&loaded->memory,
                     ends_in_text ? mapping_sign(given.whole) : strrchr(given.whole, '='), &given,
                     error);
        if (status == PB_OK && !read(&given, items + i * item_size)) status = refuse(&given, error);
    }
    *count = texts.count;
    return status == PB_OK ? items : NULL;
}

static pb_status read_all_pairs(scene *loaded, pb_identify_options *o, pb_error *error)
{
    o->clouds = read_pairs(loaded, (pair){.flag = "--clouds", .form = "FIELD=FILES"},
                           sizeof(pb_cloud_series), read_clouds, &o->cloud_count, error);
    if (!o->clouds) return error->status;
    o->bounds = read_pairs(loaded, (pair){.flag = "--bounds", .form = "ENTRIES=LOW:HIGH"},
                           sizeof(pb_bounds), read_bounds, &o->bounds_count, error);
    if (!o->bounds) return error->status;
    o->priors = read_pairs(
        loaded, (pair){.flag = "--prior", .form = "ENTRIES=DEVIATION or ENTRIES=MEAN:DEVIATION"},
        sizeof(pb_prior), read_prior, &o->prior_count, error);
    if (!o->priors) return error->status;
    o->weights = read_pairs(loaded, (pair){.flag = "--weight", .form = "ENTRIES=NUMBER"},
                            sizeof(pb_weight), read_weight, &o->weight_count, error);
    if (!o->weights) return error->status;
    o->mappings = read_pairs(loaded, (pair){.flag = "--mapping", .form = "ENTRIES=FORMULAS"},
                             sizeof(pb_mapping), read_mapping, &o->mapping_count, error);
    return o->mappings ? PB_OK : error->status;
}

static const char *const *texts_of(const scene *loaded, const char *name, size_t *count)
{
    const text_list given = argument_list(&loaded->flags, name);
    *count = given.count;
    return given.items;
}

static const pb_log *logs_of(scene *loaded, const char *name, size_t *count)
{
    const char *const *paths = texts_of(loaded, name, count);
    pb_log *logs = ARENA_ZEROED(&loaded->memory, pb_log, *count);
    for (size_t i = 0; logs && i < *count; i++) logs[i].path = paths[i];
    return logs;
}

static pb_status read_settings(const arguments *flags, pb_identify_options *o, pb_error *error)
{
    int start = 0, loss = 0, distance = 0, method = -1;
    const char *segment = argument_text(flags, "--segment");
    if (segment && strcmp(segment, "whole") == 0)
        o->segment = INFINITY;
    else
        TRY(argument_positive(flags, "--segment", &o->segment, error));
    TRY(argument_positive(flags, "--rate", &o->rate, error));
    TRY(argument_positive(flags, "--continuity", &o->continuity, error));
    TRY(argument_integer(flags, "--iterations", 1, INT_MAX, &o->iterations, error));
    TRY(argument_threads(flags, &o->threads, error));
    TRY(argument_choice(flags, "--start", "fitted measured scene", &start, error));
    TRY(argument_choice(flags, "--loss", "squared huber cauchy", &loss, error));
    TRY(argument_choice(flags, "--method", "lm lbfgs", &method, error));
    TRY(argument_choice(flags, "--distance", "chamfer to_target from_target surface density",
                        &distance, error));
    o->distance = (pb_distance_kind)distance;
    o->start = (pb_trial_start)start;
    o->loss = (pb_residual_loss)loss;
    if (method >= 0) o->method = method ? PB_METHOD_LBFGS : PB_METHOD_LM;
    return PB_OK;
}

pb_status identify_read_options(scene *loaded, pb_identify_options *options, pb_error *error)
{
    *options = (pb_identify_options){.size = sizeof *options,
                                     .keyframe = argument_text(&loaded->flags, "--keyframe"),
                                     .report = argument_text(&loaded->flags, "--report"),
                                     .team = loaded->team};
    options->data = logs_of(loaded, "--data", &options->data_count);
    options->holdout = logs_of(loaded, "--holdout", &options->holdout_count);
    options->fit = texts_of(loaded, "--fit", &options->fit_count);
    options->tie = texts_of(loaded, "--tie", &options->tie_count);
    options->log_scale = texts_of(loaded, "--log-scale", &options->log_scale_count);
    options->ignore = texts_of(loaded, "--ignore", &options->ignore_count);
    if (loaded->memory.failed) return error_no_memory(error);
    if (!(options->data_count || argument_text(&loaded->flags, "--clouds")) ||
        !(options->fit_count + options->tie_count))
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "--data and --fit are needed, or --clouds and --fit (see `pullback identify --help`)");
    TRY(scene_changed_values(loaded, &options->values, &options->value_count, error));
    TRY(read_all_pairs(loaded, options, error));
    return read_settings(&loaded->flags, options, error);
}
