// Plots, and the budget of points that their series share.
#include <math.h>

#include "src/io/trajectory.h"
#include "src/jobs/report/contents.h"
#include "src/jobs/report/motion.h"

enum { POINT_BUDGET = 400000, FEWEST_POINTS = 32 };

void page_add_plot(page *p, page_plot plot)
{
    FILE *out = page_record(p, "plot", plot.title, TONE_PLAIN);
    if (!out) return;
    p->plot = plot;
    record_text(out, "xLabel", plot.x.label);
    record_text(out, "xUnit", plot.x.unit);
    record_flag(out, "xIsLog", plot.x.is_log);
    record_text(out, "yLabel", plot.y.label);
    record_text(out, "yUnit", plot.y.unit);
    record_flag(out, "yIsLog", plot.y.is_log);
    record_flag(out, "isTimed", plot.is_timed);
    record_flag(out, "isWide", plot.is_wide);
    record_close(out);
}

static bool fill_trace(const page_plot *plot, const page_series *series, trace *kept)
{
    const size_t x_stride = series->x_stride ? series->x_stride : 1;
    const size_t y_stride = series->y_stride ? series->y_stride : 1;
    const double interval = series->interval != 0 ? series->interval : 1;
    for (size_t k = 0; k < series->count; k++) {
        trace_point point = {series->x ? series->x[k * x_stride]
                                       : series->start + (double)k * interval,
                             series->y[k * y_stride]};
        if (plot->x.is_log && point.x <= 0) continue;
        if (plot->y.is_log && point.y <= 0) point.y = NAN;
        if (!trace_add(kept, point)) return false;
    }
    return trace_finish(kept);
}

static void keep_to_budget(page *p)
{
    while (p->point_count > POINT_BUDGET && p->point_limit > FEWEST_POINTS) {
        p->point_limit /= 2;
        p->point_count = 0;
        for (size_t i = 0; i < p->trace_count; i++) {
            trace_thin(&p->traces[i], p->point_limit);
            p->point_count += p->traces[i].count;
        }
    }
}

void page_add_series(page *p, page_series series)
{
    static const char *const styles[] = {"line", "steps", "points", "marked", "dashed"};
    if (!page_is_sound(p)) return;
    trace kept = {.limit = p->point_limit};
    trace *traces = arena_extend(&p->memory, p->traces, p->trace_count, sizeof kept);
    if (!traces || !fill_trace(&p->plot, &series, &kept)) {
        trace_free(&kept);
        page_lacks_memory(p);
        return;
    }
    FILE *out = page_record(p, "series", series.name, TONE_PLAIN);
    record_number(out, "trace", (double)p->trace_count);
    record_text(out, "style", styles[series.style]);
    record_flag(out, "isMuted", series.is_muted);
    record_flag(out, "sharesColor", series.shares_color);
    record_close(out);
    p->traces = traces;
    p->traces[p->trace_count++] = kept;
    p->point_count += kept.count;
    keep_to_budget(p);
}

// The entries of a field that share one index of its first axis, and so one plot.
static size_t entries_per_plot(const pb_field_info *info)
{
    if (field_is_bulk(info)) return bulk_item_width(info);
    return info->rank > 1 && info->length ? info->length / info->shape[0] : 1;
}

size_t page_plotted_entries(const pb_field_info *info)
{
    const size_t width = entries_per_plot(info), most = MOST_PLOTTED_ENTRIES / width * width;
    if (field_is_bulk(info)) return width;
    return info->length < most ? info->length : most;
}

double page_plotted_value(const pb_field_info *info, const double *values, size_t entry)
{
    if (!field_is_bulk(info)) return values[entry];
    double sum = 0;
    const size_t width = entries_per_plot(info);
    for (size_t at = entry; at < info->length; at += width) sum += values[at];
    return sum * (double)width / (double)info->length;
}

static const char *plot_title(page *p, const pb_field_info *info, size_t row)
{
    if (field_is_bulk(info))
        return page_format(p, "mean of all %zu", info->length / entries_per_plot(info));
    return info->rank ? info->labels[row] : info->name;
}

static const char *series_name(page *p, const pb_field_info *info, size_t column, const char *name)
{
    const size_t width = entries_per_plot(info);
    if (width == 1) return name;
    const char *part = page_format(p, "[%zu]", column);
    if (width == 3 && strcmp(info->unit, "m") == 0) part = page_format(p, "%c", "xyz"[column]);
    if (width == 4 && info->quaternion_count) part = page_format(p, "%c", "wxyz"[column]);
    return name ? page_format(p, "%s, %s", part, name) : part;
}

void page_add_entry_plots(page *p, const pb_field_info *info, entry_source source)
{
    const size_t width = entries_per_plot(info), end = page_plotted_entries(info);
    for (size_t first = 0; first < end; first += width) {
        page_add_plot(p, (page_plot){.title = plot_title(p, info, first / width),
                                     .y.unit = info->unit,
                                     .is_timed = true});
        for (size_t index = 0; index < source.count; index++)
            for (size_t column = 0; column < width; column++) {
                page_series series = source.series(source.context, index, first + column);
                series.name = series_name(p, info, column, series.name);
                series.style = info->role == PB_INPUT ? SERIES_STEPS : SERIES_LINE;
                series.is_muted = index + 1 < source.count;
                if (series.count) page_add_series(p, series);
            }
    }
    if (end < info->length && !field_is_bulk(info))
        page_add_note(p, TONE_PLAIN,
                      page_format(p, "These are the first %zu of the %zu entries of %s.", end,
                                  info->length, info->name));
}

typedef struct {
    page *page;
    const pb_model *model;
    pb_field field;
    const pb_motion *motions;
} field_source;

static page_series field_series(const void *context, size_t index, size_t entry)
{
    const field_source *source = context;
    const pb_motion *motion = &source->motions[index];
    const pb_field_info *info = pb_model_field_info(source->model, source->field);
    const pb_values *given = motion_values(motion, source->field);
    if (!given || !given->length) return (page_series){0};
    page_series series = {.name = motion->name,
                          .count = given->length / info->length,
                          .x = motion->times,
                          .y = given->data + entry,
                          .y_stride = info->length,
                          .start = motion->start,
                          .interval = motion_interval(source->model, motion)};
    if (!field_is_bulk(info)) return series;
    double *means = ARENA_ARRAY(&source->page->memory, double, series.count);
    if (!means) {
        page_lacks_memory(source->page);
        return (page_series){0};
    }
    for (size_t row = 0; row < series.count; row++)
        means[row] = page_plotted_value(info, given->data + row * info->length, entry);
    series.y = means;
    series.y_stride = 1;
    return series;
}

void page_add_field_plots(page *p, const pb_model *model, pb_field field, const pb_motion *motions,
                          size_t motion_count)
{
    for (size_t i = 0; i < motion_count && page_is_sound(p); i++)
        (void)motion_check(model, &motions[i], &p->failure);
    const field_source source = {p, model, field, motions};
    if (page_is_sound(p))
        page_add_entry_plots(p, pb_model_field_info(model, field),
                             (entry_source){field_series, &source, motion_count});
}
