#include "src/jobs/identify/unknowns.h"

#include "src/io/names.h"
#include "src/io/trajectory.h"
#include "src/jobs/identify/inertias.h"
#include "src/jobs/states.h"

// A value in log scale stays within this factor of its start, so that it ends on a bound when the
// data want it to vanish.
#define LOG_RANGE 1e9

static unknown *unknown_of(const fit *problem, field_entry entry)
{
    const long number = entry_map_get(&problem->unknown_numbers, entry);
    return number < 0 ? NULL : &problem->unknowns[number];
}

static const char *name_of(setting *job, field_entry entry)
{
    const char *name = trajectory_entry_name(&job->memory, entry.info, entry.index);
    return name ? name : "";
}

static pb_status add_unknown(fit *problem, const char *name, entry_list entries)
{
    setting *job = problem->job;
    unknown added = {.name = name,
                     .entries = entries,
                     .places = ARENA_ARRAY(&job->memory, size_t, entries.count),
                     .lower = -INFINITY,
                     .upper = INFINITY};
    unknown *all =
        arena_extend(&job->memory, problem->unknowns, problem->unknown_count, sizeof *all);
    TRY(check_memory(job));
    for (size_t k = 0; k < entries.count; k++) {
        const field_entry entry = entries.items[k];
        const bool is_shared_start = entry.info->role == PB_STATE && !state_is_rigid(entry.info);
        if (entry.info->role != PB_PARAMETER && !is_shared_start)
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "%s cannot be fitted, as it is no parameter%s", entry.info->name,
                             entry.info->role == PB_STATE ? ": each trial's start is fitted already"
                                                          : "");
        if (unknown_of(problem, entry))
            return error_set(job->error, PB_ERROR_ARGUMENT, "%s is tied twice",
                             name_of(job, entry));
        added.places[k] = pack_place(&job->memory, &job->parameters, entry);
        added.lower = larger(added.lower, entry.info->lower);
        added.upper = smaller(added.upper, entry.info->upper);
    }
    for (size_t k = 0; k < entries.count; k++)
        entry_map_set(&problem->unknown_numbers, &job->memory, job->model, entries.items[k],
                      problem->unknown_count);
    problem->unknowns = all;
    all[problem->unknown_count++] = added;
    return check_memory(job);
}

// A whole field is a natural thing to ask for, and the world has no mass to find.
static bool is_of_the_world(field_entry entry)
{
    return strncmp(entry.info->name, "body_", strlen("body_")) == 0 &&
           entry.index < entry.info->length / entry.info->shape[0];
}

static pb_status add_unknowns(fit *problem)
{
    setting *job = problem->job;
    entry_list chosen;
    for (size_t i = 0; i < job->options.tie_count; i++) {
        TRY(select_for(job, "tie", job->options.tie[i], &chosen));
        while (chosen.count > 1 && is_of_the_world(chosen.items[0]))
            chosen = (entry_list){chosen.items + 1, chosen.count - 1};
        TRY(add_unknown(problem, arena_format(&job->memory, "%s", job->options.tie[i]), chosen));
    }
    for (size_t i = 0; i < job->options.fit_count; i++) {
        TRY(select_for(job, "fit", job->options.fit[i], &chosen));
        for (size_t k = 0; k < chosen.count; k++) {
            if (is_of_the_world(chosen.items[k]) || unknown_of(problem, chosen.items[k])) continue;
            TRY(add_unknown(problem, name_of(job, chosen.items[k]),
                            (entry_list){&chosen.items[k], 1}));
            if (k < 3 || problem->unknown_count < 4 || !entries_have_quaternion(chosen, k - 3))
                continue;
            unknown *first = &problem->unknowns[problem->unknown_count - 4];
            first->is_turn = first->entries.items == &chosen.items[k - 3];
        }
    }
    if (problem->unknown_count) return PB_OK;
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "there is nothing to fit: name some parameters");
}

// The largest size among the entries that are like this one: the same column of its field.
static double largest_of_kind(const setting *job, field_entry entry)
{
    const double *values = job->scene_parameters + pack_find(&job->parameters, entry.field)->offset;
    const size_t width = entry.info->length / entry.info->shape[0];
    double of_column = 0, of_field = 0;
    for (size_t i = 0; i < entry.info->length; i++) {
        of_field = larger(of_field, fabs(values[i]));
        if (i % width == entry.index % width) of_column = larger(of_column, fabs(values[i]));
    }
    return of_column > 0 ? of_column : of_field > 0 ? of_field : 1;
}

// Masses, moments and a material's constants are known by their order of magnitude.
static bool moves_by_factors(const pb_field_info *info)
{
    if (strcmp(info->name, "body_mass") == 0 || strcmp(info->name, "body_inertia") == 0)
        return true;
    return strchr(info->name, '.') && info->lower == 0 &&
           (strncmp(info->unit, "Pa", 2) == 0 || strstr(info->unit, " K)") ||
            word_index("kg/m^3 kg N/m m^2", info->unit, false) >= 0 ||
            strcmp(info->unit, "N m") == 0);
}

// `largest` keeps what largest_of_kind gave, at the places of each field's first row.
static void choose_start(setting *job, unknown *u, double *largest)
{
    const field_entry first = u->entries.items[0];
    const double own = job->scene_parameters[u->places[0]];
    double excess = 0;
    for (size_t k = 1; k < u->entries.count; k++)
        excess += job->scene_parameters[u->places[k]] - own;
    u->start = own + excess / (double)u->entries.count;
    largest +=
        u->places[0] - first.index + first.index % (first.info->length / first.info->shape[0]);
    if (*largest == 0) *largest = largest_of_kind(job, first);
    u->typical = larger(fabs(u->start), (u->start == 0 ? 1 : 0.01) * *largest);
    u->is_log = u->start > 0 && moves_by_factors(first.info);
}

// Marks the unknowns that have any of the entries, and fails if there is none.
static pb_status find_unknowns(const fit *problem, const char *purpose, const char *names,
                               bool *marks)
{
    entry_list chosen;
    TRY(select_for(problem->job, purpose, names, &chosen));
    memset(marks, 0, sizeof *marks * problem->unknown_count);
    for (size_t k = 0; k < chosen.count; k++) {
        const unknown *u = unknown_of(problem, chosen.items[k]);
        if (u) marks[u - problem->unknowns] = true;
    }
    if (memchr(marks, true, problem->unknown_count)) return PB_OK;
    return error_set(problem->job->error, PB_ERROR_ARGUMENT,
                     "%s '%.200s': none of those entries is fitted", purpose, names);
}

static pb_status read_bounds(const fit *problem, pb_bounds given, bool *marks)
{
    setting *job = problem->job;
    TRY(find_unknowns(problem, "bounds", given.entries, marks));
    if (!(given.lower < given.upper))
        return error_set(
            job->error, PB_ERROR_ARGUMENT,
            "bounds '%.200s': they are crossed: the lower, %g, is not below the upper, %g",
            given.entries, given.lower, given.upper);
    for (size_t i = 0; i < problem->unknown_count; i++) {
        unknown *u = &problem->unknowns[i];
        if (!marks[i]) continue;
        if (!(given.lower < u->upper && given.upper > u->lower))
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "bounds '%.200s': [%g, %g] leaves no room within [%g, %g], where %s "
                             "must be",
                             given.entries, given.lower, given.upper, u->lower, u->upper, u->name);
        u->lower = larger(u->lower, given.lower);
        u->upper = smaller(u->upper, given.upper);
    }
    return PB_OK;
}

static pb_status read_prior(const fit *problem, pb_prior given, bool *marks)
{
    TRY(find_unknowns(problem, "prior", given.entries, marks));
    for (size_t i = 0; i < problem->unknown_count; i++) {
        unknown *u = &problem->unknowns[i];
        if (!marks[i]) continue;
        u->prior_mean = isnan(given.mean) ? u->start : given.mean;
        const double deviation = given.deviation * (given.relative ? fabs(u->prior_mean) : 1);
        if (!isfinite(u->prior_mean) || !(deviation > 1e-100))
            return error_set(problem->job->error, PB_ERROR_ARGUMENT,
                             "prior '%.200s': %s needs a finite mean and a deviation above 0, not "
                             "%g and %g",
                             given.entries, u->name, u->prior_mean, deviation);
        u->prior_weight = 1 / deviation;
    }
    return PB_OK;
}

static pb_status settle_start(setting *job, unknown *u)
{
    const double within = clamp(u->start, u->lower, u->upper);
    if (within != u->start)
        SAY(job, warnings, "%s starts at its bound %g, since %g lies outside", u->name, within,
            u->start);
    u->start = within;
    if (isfinite(u->upper - u->lower))
        u->typical = clamp(u->typical, 0.1 * (u->upper - u->lower), u->upper - u->lower);
    if (!u->is_log) return PB_OK;
    if (!(u->start > 0))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "%s starts at %g, and a log scale needs a start above 0", u->name,
                         u->start);
    u->lower = larger(u->lower, u->start / LOG_RANGE);
    u->upper = smaller(u->upper, u->start * LOG_RANGE);
    return PB_OK;
}

static pb_status read_limits(const fit *problem)
{
    setting *job = problem->job;
    const pb_identify_options *options = &job->options;
    bool *marks = ARENA_ARRAY(&job->memory, bool, problem->unknown_count);
    TRY(check_memory(job));
    for (size_t k = 0; k < options->log_scale_count; k++) {
        TRY(find_unknowns(problem, "log scale", options->log_scale[k], marks));
        for (size_t i = 0; i < problem->unknown_count; i++) problem->unknowns[i].is_log |= marks[i];
    }
    for (size_t k = 0; k < options->bounds_count; k++)
        TRY(read_bounds(problem, options->bounds[k], marks));
    for (size_t k = 0; k < options->prior_count; k++)
        TRY(read_prior(problem, options->priors[k], marks));
    for (size_t i = 0; i < problem->unknown_count; i++)
        TRY(settle_start(job, &problem->unknowns[i]));
    return PB_OK;
}

pb_status unknowns_read(fit *problem, pb_sim *sim)
{
    setting *job = problem->job;
    TRY(add_unknowns(problem));
    job->scene_parameters = new_numbers(job, job->parameters.length);
    problem->parameters = new_numbers(job, job->parameters.length);
    problem->values = new_numbers(job, problem->unknown_count);
    problem->next_values = new_numbers(job, problem->unknown_count);
    double *largest = new_numbers(job, job->parameters.length);
    TRY(check_memory(job));
    TRY(pack_get(&job->parameters, sim, job->scene_parameters, job->error));
    numbers_copy(problem->parameters, job->scene_parameters, job->parameters.length);
    for (size_t i = 0; i < problem->unknown_count; i++)
        choose_start(job, &problem->unknowns[i], largest);
    TRY(read_limits(problem));
    for (size_t i = 0; i < problem->unknown_count; i++)
        problem->values[i] = problem->unknowns[i].start;
    return triangles_find(problem);
}

void unknowns_apply(const fit *problem, const double *values)
{
    for (size_t i = 0; i < problem->unknown_count; i++)
        for (size_t k = 0; k < problem->unknowns[i].entries.count; k++)
            problem->parameters[problem->unknowns[i].places[k]] = values[i];
}

void unknowns_move(const fit *problem, const double *from, const double *changes, double *moved)
{
    const unknown *all = problem->unknowns;
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &all[i];
        moved[i] =
            clamp(u->is_log ? from[i] * exp(changes[i]) : from[i] + changes[i], u->lower, u->upper);
        if (changes[i] <= unknown_distance(u, from[i], u->lower)) moved[i] = u->lower;
        if (changes[i] >= unknown_distance(u, from[i], u->upper)) moved[i] = u->upper;
    }
    for (size_t i = 0; i < problem->unknown_count; i++) {
        if (!all[i].is_turn || !(quat_norm(wide_load(moved + i)) > TINY)) continue;
        const quat unit = quat_normalize(wide_load(moved + i));
        for (int k = 0; k < 4; k++)
            moved[i + k] = clamp(unit[k], all[i + k].lower, all[i + k].upper);
    }
    triangles_restore(problem, moved);
}

double priors_cost(const fit *problem, const double *values)
{
    double cost = 0;
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double residual = u->prior_weight * (values[i] - u->prior_mean);
        cost += residual * residual / 2;
    }
    return cost;
}
