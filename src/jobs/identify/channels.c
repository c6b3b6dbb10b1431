#include "src/jobs/identify/channels.h"

#include "src/io/trajectory.h"
#include "src/jobs/identify/clouds.h"

static field_entry later_entry(field_entry entry, size_t by)
{
    return (field_entry){entry.field, entry.info, entry.index + by};
}

static channel *channel_of(const setting *job, field_entry entry)
{
    const long number = entry_map_get(&job->channel_numbers, entry);
    return number < 0 ? NULL : &job->channels[number];
}

// "xquat[hand]" for a whole row, and "qpos[ball.qw..qz]" for four labels.
static const char *turn_name(arena *memory, field_entry first)
{
    const pb_field_info *info = first.info;
    if (info->rank > 1)
        return arena_format(memory, "%s[%s]", info->name,
                            info->labels[first.index * info->shape[0] / info->length]);
    const char *last = info->labels[first.index + 3], *dot = strrchr(last, '.');
    return arena_format(memory, "%s[%s..%s]", info->name, info->labels[first.index],
                        dot ? dot + 1 : last);
}

static pb_status add_channel(setting *job, field_entry entry)
{
    const long first = quaternion_around(entry);
    if (first >= 0) entry.index = (size_t)first;
    channel *all = arena_extend(&job->memory, job->channels, job->channel_count, sizeof *all);
    const char *name = first >= 0 ? turn_name(&job->memory, entry)
                                  : trajectory_entry_name(&job->memory, entry.info, entry.index);
    TRY(check_memory(job));
    job->channels = all;
    all[job->channel_count] = (channel){.name = name, .entry = entry, .is_turn = first >= 0};
    for (size_t k = 0; k < channel_width(&all[job->channel_count]); k++)
        entry_map_set(&job->channel_numbers, &job->memory, job->model, later_entry(entry, k),
                      job->channel_count);
    job->channel_count++;
    return check_memory(job);
}

// The channel's columns in a log; all NULL if it has none.
static pb_status find_columns(const setting *job, const recording *log, const channel *c,
                              const double *columns[4])
{
    size_t found = 0;
    for (size_t k = 0; k < channel_width(c); k++) {
        const series *own = recording_find(log, later_entry(c->entry, k));
        columns[k] = own ? own->values : NULL;
        found += own != NULL;
    }
    if (found == 0 || found == channel_width(c)) return PB_OK;
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "%s: %s is an orientation, and needs all four of its columns",
                     log_header_place(&log->table).text, c->name);
}

// Gives NaN for a row in which any part is missing.
static pb_status read_cell(const setting *job, const recording *log, const channel *c,
                           const double *const columns[4], size_t row, double *cell)
{
    for (size_t k = 0; k < channel_width(c); k++) cell[k] = columns[k] ? columns[k][row] : NAN;
    if (!c->is_turn) return PB_OK;
    const double length = quat_norm(wide_load(cell));
    if (fabs(length - 1) > 0.5)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "%s: %s has length %g, so it is no orientation",
                         log_row_place(&log->table, row).text, c->name, length);
    wide_store(cell, wide_load(cell) / length);
    return PB_OK;
}

// The standard deviation over all trials, of each coordinate for an orientation. It is zero for
// what varies only by round-off.
static pb_status measure_spread(const setting *job, const recording *logs, size_t count, channel *c)
{
    double first[4] = {NAN}, cell[4], squares = 0, seen = 0;
    vec3 sum = VEC3_ZERO;
    for (const recording *log = logs; log < logs + count; log++) {
        const double *columns[4];
        TRY(find_columns(job, log, c, columns));
        for (size_t row = 0; columns[0] && row < log->table.row_count; row++) {
            TRY(read_cell(job, log, c, columns, row, cell));
            if (isnan(cell[0])) continue;
            if (isnan(first[0])) numbers_copy(first, cell, channel_width(c));
            const vec3 change =
                c->is_turn ? turn_between(cell, first) : vec3_make(cell[0] - first[0], 0, 0);
            sum += change;
            squares += vec3_dot(change, change);
            seen++;
        }
    }
    c->spread =
        sqrt(larger(squares - vec3_dot(sum, sum) / seen, 0) / (seen * (double)channel_height(c)));
    if (c->spread <= 1e-12 * larger(fabs(first[0]), 1e-3)) c->spread = 0;
    if (seen == 0) c->spread = NAN;
    return PB_OK;
}

static pb_status read_weight(setting *job, pb_weight given)
{
    entry_list chosen;
    TRY(select_for(job, "weight", given.entries, &chosen));
    if (given.weight != 0 && !(given.weight > 1e-100 && given.weight < 1e100))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "weight '%.200s': it is %g, and must be 0 or more, and finite",
                         given.entries, given.weight);
    bool is_measured = false;
    for (size_t k = 0; k < chosen.count; k++) {
        channel *c = channel_of(job, chosen.items[k]);
        if (!c && chosen.items[k].index == 0) c = clouds_channel(job, chosen.items[k].field);
        if (!c) continue;
        is_measured = c->is_given = true;
        c->noise = 1 / given.weight;
    }
    if (is_measured) return PB_OK;
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "weight '%.200s': none of those entries is measured", given.entries);
}

// A channel that never changes says nothing of its noise, and may be a dead sensor. It takes part
// only if it has a weight, or if no channel changes.
static pb_status keep_useful(setting *job)
{
    bool any_varies = false;
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
        any_varies |= c->spread > 0 && !isinf(c->noise);
    size_t kept = 0, constant_count = 0;
    const char *constant = NULL;
    for (size_t i = 0; i < job->channel_count; i++) {
        channel c = job->channels[i];
        if (isnan(c.spread)) SAY(job, warnings, "%s is empty in every trial", c.name);
        if (isnan(c.spread) || isinf(c.noise)) continue;
        if (c.spread == 0 && any_varies && !c.is_given) {
            if (constant_count++ == 0) constant = c.name;
            continue;
        }
        if (c.spread == 0) c.spread = c.is_given ? c.noise : 1;
        if (!c.is_given) c.noise = c.spread;
        c.place = pack_place(&job->memory, &job->observed, c.entry);
        c.column = job->row_width;
        job->row_width += channel_width(&c);
        job->channels[kept++] = c;
    }
    job->channel_count = kept;
    if (constant_count == 1)
        SAY(job, warnings, "%s is constant, and is left out unless it gets a weight", constant);
    if (constant_count > 1)
        SAY(job, warnings,
            "%s and %zu more channels are constant, and are left out unless they get weights",
            constant, constant_count - 1);
    return check_memory(job);
}

pb_status channels_find(setting *job, const recording *logs, size_t fitted_count)
{
    for (const recording *log = logs; log < logs + fitted_count; log++)
        for (size_t i = 0; i < log->count; i++) {
            const field_entry entry = log->items[i].entry;
            if (entry.info->role != PB_INPUT && !channel_of(job, entry))
                TRY(add_channel(job, entry));
        }
    for (size_t i = 0; i < job->channel_count; i++)
        TRY(measure_spread(job, logs, fitted_count, &job->channels[i]));
    TRY(clouds_add_channels(job, logs, fitted_count));
    for (size_t i = 0; i < job->options.weight_count; i++)
        TRY(read_weight(job, job->options.weights[i]));
    return keep_useful(job);
}

// An encoder that wraps jumps by a whole turn from one row to the next. Returns how often.
static size_t unwrap(double *values, size_t stride, size_t count)
{
    size_t jumps = 0;
    double last = NAN, added = 0;
    for (size_t row = 0; row < count; row++) {
        double *value = values + row * stride;
        if (isnan(*value)) continue;
        const double change = *value - last;
        last = *value;
        if (fabs(fabs(change) - 2 * PI) < 1) {
            added -= copysign(2 * PI, change);
            jumps++;
        }
        *value += added;
    }
    return jumps;
}

pb_status channels_fill(setting *job, const recording *log, trial *filled)
{
    filled->measured = new_numbers(job, filled->row_count * job->row_width);
    TRY(check_memory(job));
    bool has_any = false;
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        if (c->is_cloud) {
            TRY(clouds_fill(job, log, c, filled, &has_any));
            continue;
        }
        const double *columns[4];
        double *cells = filled->measured + c->column;
        TRY(find_columns(job, log, c, columns));
        for (size_t row = 0; row < filled->row_count; row++) {
            TRY(read_cell(job, log, c, columns, row, cells + row * job->row_width));
            has_any |= !isnan(cells[row * job->row_width]);
        }
        const bool is_angle = !c->is_turn && strcmp(c->entry.info->name, "qpos") == 0;
        const size_t jumps = is_angle ? unwrap(cells, job->row_width, filled->row_count) : 0;
        if (jumps)
            SAY(job, warnings, "%s: %s was unwrapped: it jumps by a whole turn in %zu of its rows",
                filled->name, c->name, jumps);
    }
    if (has_any) return check_memory(job);
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "%s: no column measures a state or an output that the fit can use",
                     log_header_place(&log->table).text);
}
