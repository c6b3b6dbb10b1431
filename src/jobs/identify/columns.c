#include "src/jobs/identify/columns.h"

#include <fnmatch.h>

#include "src/io/log/si.h"
#include "src/io/trajectory.h"
#include "src/jobs/identify/formula.h"

const series *recording_find(const recording *log, field_entry entry)
{
    const long number = entry_map_get(&log->numbers, entry);
    return number < 0 ? NULL : &log->items[number];
}

static pb_status open_table(setting *job, const pb_log *source, log_table *table)
{
    TRY(check_handle(source->path, "path of a log", job->error));
    const char *path = arena_format(&job->memory, "%s", source->path);
    log_column *columns =
        ARENA_ARRAY(&job->memory, log_column, source->columns ? source->column_count : 0);
    TRY(check_memory(job));
    if (!source->columns) return log_read(&job->memory, path, table, job->error);
    for (size_t i = 0; i < source->column_count; i++) {
        if (!source->names || !source->names[i] || !source->columns[i])
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "%s: column %zu has no name or no values", path, i);
        columns[i] = (log_column){.name = source->names[i], .values = source->columns[i]};
    }
    *table = (log_table){.path = path,
                         .columns = columns,
                         .column_count = source->column_count,
                         .row_count = source->row_count};
    return PB_OK;
}

static pb_status add_series(setting *job, recording *log, field_entry entry, const double *values)
{
    const char *name = trajectory_entry_name(&job->memory, entry.info, entry.index);
    series *items = arena_extend(&job->memory, log->items, log->count, sizeof *items);
    TRY(check_memory(job));
    if (recording_find(log, entry))
        return error_set(job->error, PB_ERROR_ARGUMENT, "%s: two columns give %s",
                         log_header_place(&log->table).text, name);
    for (size_t row = 0; row < log->table.row_count; row++)
        if (fabs(values[row]) > 1e100)
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "%s: %s is %g; leave the cell empty if nothing was measured",
                             log_row_place(&log->table, row).text, name, values[row]);
    log->items = items;
    entry_map_set(&log->numbers, &job->memory, job->model, entry, log->count);
    items[log->count++] = (series){entry, values};
    return check_memory(job);
}

static pb_status map_entries(setting *job, recording *log, pb_mapping mapping, bool *used)
{
    const bool is_time = strcmp(mapping.entries, "time") == 0;
    entry_list entries = {.count = 1};
    if (!is_time)
        TRY(entries_select(&job->memory, job->model, mapping.entries, &entries, job->error));
    const char *rest = mapping.formula;
    for (size_t k = 0; k < entries.count; k++) {
        double *values;
        TRY(formula_evaluate(&job->memory, &log->table, &rest, used, &values, job->error));
        if ((*rest == ',') != (k + 1 < entries.count))
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "it needs one formula for each entry, %zu in all", entries.count);
        rest += *rest == ',';
        if (is_time)
            log->times = values;
        else if (entries.items[k].info->role == PB_PARAMETER)
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "%s is a parameter, which no log can give",
                             entries.items[k].info->name);
        else
            TRY(add_series(job, log, entries.items[k], values));
    }
    return PB_OK;
}

static pb_status apply_mappings(setting *job, recording *log, bool *used)
{
    for (size_t i = 0; i < job->options.mapping_count; i++) {
        const pb_mapping mapping = job->options.mappings[i];
        TRY(check_handle(mapping.entries, "name of a mapping's entries", job->error));
        TRY(check_handle(mapping.formula, "formula of a mapping", job->error));
        const pb_status status = map_entries(job, log, mapping, used);
        if (status == PB_OK) continue;
        error_prefix(job->error, "mapping '%.100s=%.100s': ", mapping.entries, mapping.formula);
        return status;
    }
    return PB_OK;
}

static pb_status find_times(setting *job, recording *log, bool *used)
{
    const log_table *table = &log->table;
    double seconds = 1;
    const log_column *column = log->times ? NULL : log_time_column(table, &seconds);
    const bool is_mapped = column && used[column - table->columns];
    if (is_mapped && job->options.rate == 0)
        return error_set(
            job->error, PB_ERROR_ARGUMENT,
            "%s: a mapping reads the column '%.100s', so it is not taken for the time; "
            "map it to time as well, or give the sample rate",
            log_header_place(table).text, column->name);
    if (is_mapped) column = NULL;
    if (column) used[column - table->columns] = true;
    const double *given = column ? column->values : log->times;
    if (!given && job->options.rate == 0)
        return error_set(
            job->error, PB_ERROR_ARGUMENT,
            "%s: no column is called time or t; give the sample rate, or map a column to time",
            log_header_place(table).text);
    log->times = new_numbers(job, table->row_count);
    TRY(check_memory(job));
    for (size_t row = 0; row < table->row_count; row++)
        log->times[row] = given ? given[row] * seconds : (double)row / job->options.rate;
    if (given) TRY(log_check_times(table, log->times, job->error));
    for (size_t row = table->row_count; row-- > 0;) log->times[row] -= log->times[0];
    return PB_OK;
}

static bool is_ignored(const setting *job, const char *name)
{
    for (size_t i = 0; i < job->options.ignore_count; i++) {
        const char *pattern = job->options.ignore[i];
        if (!pattern) continue;
        const size_t length = strlen(pattern);
        const bool is_stem =
            strncmp(name, pattern, length) == 0 && (!name[length] || name[length] == '[');
        if (is_stem || fnmatch(pattern, name, FNM_NOESCAPE) == 0) return true;
    }
    return false;
}

static void warn_once(setting *job, const char *warning)
{
    for (size_t i = 0; warning && i < job->warnings.count; i++)
        if (strcmp(job->warnings.items[i], warning) == 0) return;
    sentences_add(&job->memory, &job->warnings, warning);
}

static bool starts_with_field(setting *job, const char *name)
{
    const char *stem = arena_format(&job->memory, "%.*s", (int)strcspn(name, "["), name);
    return pb_model_field(job->model, stem, NULL) >= 0;
}

// With mappings a log has columns of its own, and one that is left over is no mistake. Nor is one
// of remarks, with no number in it.
static pb_status pass_unknown(setting *job, const recording *log, const log_column *column,
                              const char *cause)
{
    const char *name = column->name;
    bool has_numbers = false;
    for (size_t row = 0; row < log->table.row_count; row++)
        has_numbers |= !isnan(column->values[row]);
    if ((job->options.mapping_count || !has_numbers) && !starts_with_field(job, name)) {
        warn_once(job, arena_format(&job->memory, "the column '%s' is not used", name));
        return check_memory(job);
    }
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "%.300s: unknown column '%.100s': %.400s; map it to an entry, or ignore it",
                     log_header_place(&log->table).text, name, cause);
}

// By the name as it is, or else without its unit, and then in lower case. Gives that unit.
static pb_status select_by_name(setting *job, const log_column *column, entry_list *entries,
                                const char **unit, pb_error *cause)
{
    *unit = column->unit ? column->unit : "";
    if (entries_select(&job->memory, job->model, column->name, entries, cause) == PB_OK)
        return PB_OK;
    const size_t length = log_bare_length(column->name);
    const char *rest = column->name + length;
    char *bare = arena_format(&job->memory, "%.*s", (int)length, column->name);
    if (!bare || !strchr(bare, '['))
        bare = arena_format(&job->memory, "%s", column->name);
    else if (*rest)
        *unit = rest + strspn(rest, " ([");
    if (!bare) return PB_ERROR_MEMORY;
    if (entries_select(&job->memory, job->model, bare, entries, NULL) == PB_OK) return PB_OK;
    for (char *letter = bare; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z') *letter += 'a' - 'A';
    return entries_select(&job->memory, job->model, bare, entries, NULL);
}

static pb_status add_converted(setting *job, recording *log, field_entry entry,
                               const log_column *column, const char *unit)
{
    const double size = unit_in_si(unit);
    if (size == 1) return add_series(job, log, entry, column->values);
    double *values = new_numbers(job, log->table.row_count);
    warn_once(job, arena_format(&job->memory,
                                "the column '%s' is in %.*s, and was converted to SI units",
                                column->name, (int)strcspn(unit, ")]"), unit));
    TRY(check_memory(job));
    for (size_t row = 0; row < log->table.row_count; row++)
        values[row] = size * column->values[row];
    return add_series(job, log, entry, values);
}

static pb_status add_by_name(setting *job, recording *log, const log_column *column,
                             size_t mapped_count)
{
    entry_list entries;
    pb_error cause;
    const char *unit;
    if (select_by_name(job, column, &entries, &unit, &cause) != PB_OK) {
        TRY(check_memory(job));
        return pass_unknown(job, log, column, cause.message);
    }
    if (entries.count > 1) return pass_unknown(job, log, column, "it names several entries");
    const field_entry entry = entries.items[0];
    if (entry.info->role == PB_PARAMETER) {
        warn_once(job,
                  arena_format(&job->memory, "the columns of %s are not used, as it is a parameter",
                               entry.info->name));
        return check_memory(job);
    }
    const series *known = recording_find(log, entry);
    if (known && known < log->items + mapped_count) return PB_OK;
    if (column->fault) return error_set(job->error, PB_ERROR_ARGUMENT, "%s", column->fault);
    return add_converted(job, log, entry, column, unit);
}

pb_status recording_read(setting *job, const pb_log *source, recording *read)
{
    const log_table *table = &read->table;
    if (source)
        TRY(open_table(job, source, &read->table));
    else
        read->table = (log_table){.path = read->tracks->name, .row_count = read->tracks->count};
    if (table->notice) warn_once(job, table->notice);
    if (table->row_count < 2)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "%s: a trial needs two rows or more, and this has %zu", table->path,
                         table->row_count);
    bool *used = ARENA_ZEROED(&job->memory, bool, table->column_count);
    TRY(check_memory(job));
    TRY(apply_mappings(job, read, used));
    for (size_t i = 0; i < table->column_count; i++)
        used[i] |= is_ignored(job, table->columns[i].name);
    TRY(find_times(job, read, used));
    const size_t mapped_count = read->count;
    for (size_t i = 0; i < table->column_count; i++)
        if (!used[i]) TRY(add_by_name(job, read, &table->columns[i], mapped_count));
    return PB_OK;
}
