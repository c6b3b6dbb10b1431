#include "src/io/signal_sources.h"

#include "src/engine/model.h"
#include "src/io/entries.h"

#define MOST_HISTORY 2e8 // [numbers]

// A whole field keeps its shape. Other entries make a list, under their labels if those tell them
// apart.
static pb_field_info describe_reading(entry_list chosen, arena *memory)
{
    const pb_field_info *first = chosen.items->info;
    bool is_one_field = true, is_whole = chosen.count == first->length;
    const char *unit = first->unit;
    for (size_t i = 0; i < chosen.count; i++) {
        is_one_field &= chosen.items[i].info == first;
        is_whole &= is_one_field && chosen.items[i].index == i;
        if (strcmp(chosen.items[i].info->unit, first->unit) != 0) unit = "SI, as each entry";
    }
    if (is_whole) return *first;
    const char **labels = ARENA_ARRAY(memory, const char *, chosen.count);
    for (size_t i = 0; labels && i < chosen.count; i++) {
        const field_entry entry = chosen.items[i];
        labels[i] = is_one_field && first->rank == 1 ? first->labels[entry.index]
                                                     : arena_format(memory, "%zu", i);
    }
    return field_vector(NULL, PB_OUTPUT, unit, chosen.count, labels);
}

static pb_status spread_terms(signal_description *signal, load_report *report)
{
    const size_t count = signal->reading.length;
    for (int k = 0; k < SIGNAL_TERM_COUNT; k++) {
        const size_t given = (size_t)signal->term_counts[k];
        if (given > 1 && given != count)
            return report_error(report, signal->origin,
                                "signal \"%s\": %s takes one number, or one for each of its %zu "
                                "entries, not %zu",
                                signal->origin.name, signal_term_name(k), count, given);
        double *all = ARENA_ARRAY(report->memory, double, count);
        if (!all) return error_no_memory(report->error);
        for (size_t i = 0; i < count; i++)
            all[i] = given ? signal->terms[k][i % given] : k == SIGNAL_GAIN;
        signal->terms[k] = all;
    }
    return PB_OK;
}

static pb_status find_sources(const pb_model *model, signal_description *signal, arena *scratch,
                              load_report *report)
{
    entry_list chosen;
    pb_error cause;
    const pb_status status = entries_select(scratch, model, signal->entries, &chosen, &cause);
    if (status == PB_ERROR_MEMORY) return error_no_memory(report->error);
    if (status != PB_OK)
        return report_error(report, signal->origin, "signal \"%s\": %s", signal->origin.name,
                            cause.message);
    if ((double)chosen.count * signal->most_delay / model->scene.timestep > MOST_HISTORY)
        return report_error(
            report, signal->origin,
            "signal \"%s\": its history would have more than %g numbers: shorten max_delay",
            signal->origin.name, MOST_HISTORY);
    signal->reading = describe_reading(chosen, report->memory);
    signal->sources = ARENA_ARRAY(report->memory, signal_source, chosen.count);
    signal->outputs = ARENA_ARRAY(report->memory, pb_field, model->field_count);
    bool *is_listed = ARENA_ZEROED(scratch, bool, model->field_count);
    if (report->memory->failed || !is_listed) return error_no_memory(report->error);
    for (size_t i = 0; i < chosen.count; i++) {
        const field_entry entry = chosen.items[i];
        signal->sources[i] = (signal_source){entry.field, entry.index};
        if (entry.info->role == PB_OUTPUT && !is_listed[entry.field])
            signal->outputs[signal->output_count++] = entry.field;
        is_listed[entry.field] = true;
    }
    return spread_terms(signal, report);
}

pb_status find_signal_sources(pb_model *model, load_report *report)
{
    for (int i = 0; i < model->scene.signals.count; i++) {
        arena scratch = {0};
        const pb_status status =
            find_sources(model, &model->scene.signals.items[i], &scratch, report);
        arena_free(&scratch);
        TRY(status);
    }
    return PB_OK;
}
