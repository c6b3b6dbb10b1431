// Builds a report: one HTML file that needs no network.
//
// Each call appends to the page and copies what it is given. None returns a status: the page keeps
// its first failure for page_save, and a NULL page, which is out of memory, is accepted everywhere.
// Any text may be NULL or broken UTF-8, and stays text. Any number may be NaN or infinite.
#ifndef JOBS_REPORT_PAGE_H
#define JOBS_REPORT_PAGE_H

#include "pullback/report.h"
#include "src/base/error.h"

typedef struct page page;

// ---- page.c

// Fails if no file can be written there, or if the name is not a page's, and so might be that of a
// scene or a log. A job asks before its work.
pb_status page_check_path(const char *path, pb_error *error);

// `job` is a word above the title, such as "optimize".
page *page_new(const char *job, const char *title, const char *subtitle);
void page_free(page *p);

// Ends the page, and writes it through a staged file. It may be called again.
pb_status page_save(page *p, const char *path, pb_error *error);

// The same into memory that lives as long as the page. NULL on failure.
const char *page_html(page *p, pb_error *error);

// A text that lives as long as the page, for titles and labels; "" if there is no memory. Its
// numbers have a decimal point in every locale.
const char *page_format(page *p, const char *format, ...) PRINTF_LIKE(2);

// ---- items.c

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_WARNING, TONE_BAD } page_tone;

// A headline figure. Those that follow each other share a row.
typedef struct {
    const char *label;
    double value;     // shown with four digits
    const char *text; // shown in its place, if not NULL
    const char *unit;
    const char *detail; // a small line below, such as "from 812.4"
    page_tone tone;
} page_figure;

void page_add_figure(page *p, page_figure figure);

// A finding in plain words.
void page_add_note(page *p, page_tone tone, const char *text);

// A heading, with a sentence or two on how to read what follows.
void page_add_section(page *p, const char *title, const char *text);

// What follows, up to the next choice or section, is shown while a selector is on `name`, such as a
// trial's. The choices of a section share one selector.
void page_add_choice(page *p, const char *name);

// Starts a table, whose headings end with NULL. Cells fill it row by row. Readers can sort it, a
// long one scrolls, and a very long one is cut short with a note.
void page_add_table(page *p, const char *title, const char *const *headings);
void page_add_text_cell(page *p, const char *text, page_tone tone);
void page_add_number_cell(page *p, double value, page_tone tone); // NaN is a dash

// Starts a chart of values with error bars, one to a row. Each row has a scale of its own.
void page_add_estimates(page *p, const char *title);

typedef struct {
    const char *label, *unit;
    double value, error; // the standard error: NaN if unknown, infinite if nothing fixes the value
    double start;        // NaN for none
    const char *remark;  // such as "on its bound"
    page_tone tone;
} page_estimate;

void page_add_estimate(page *p, page_estimate estimate);

// A square matrix with entries from -1 to 1, such as correlations, in row-major order. Of a large
// one, the rows with the strongest entries off the diagonal are shown.
void page_add_matrix(page *p, const char *title, const char *const *labels, const double *entries,
                     size_t count);

// ---- plot.c

typedef struct {
    const char *label, *unit;
    bool is_log; // values that are not positive are left out
} page_axis;

typedef struct {
    const char *title;
    page_axis x, y;
    bool is_timed; // x is time [s], and needs no label: the plot shares the replay's cursor
    bool is_wide;  // it takes a whole row; other plots that follow each other form a grid
} page_plot;

// Starts a plot, to which the next series belong.
void page_add_plot(page *p, page_plot plot);

typedef enum {
    SERIES_LINE,
    SERIES_STEPS,  // each value is held until the next, as inputs are
    SERIES_POINTS, // such as measurements
    SERIES_MARKED, // a line with its points
    SERIES_DASHED  // such as a target
} series_style;

// A value that is not finite leaves a gap. A long series is thinned, and keeps its extremes.
typedef struct {
    const char *name;
    size_t count;
    const double *x, *y;       // with no x, point k is at start + k interval
    size_t x_stride, y_stride; // [doubles] from one point to the next; 0 is 1
    double start, interval;    // an interval of 0 is 1
    series_style style;
    bool is_muted;     // grey and behind the others, as for "before" or "measured"
    bool shares_color; // with the series before it
} page_series;

void page_add_series(page *p, page_series series);

// Timed plots of a field, given as in pb_motion, from one motion or more: a plot for each entry of
// its first axis. All motions but the last are muted.
void page_add_field_plots(page *p, const pb_model *model, pb_field field, const pb_motion *motions,
                          size_t motion_count);

// The same from series that the caller keeps: `series` gives the points and the name of an entry in
// each of `count` sources.
typedef struct {
    page_series (*series)(const void *context, size_t index, size_t entry);
    const void *context;
    size_t count;
} entry_source;

void page_add_entry_plots(page *p, const pb_field_info *info, entry_source source);

// How many entries those plots show of a field: its first ones or, where it is bulk, the means of
// its columns. The second call gives one of them.
enum { MOST_PLOTTED_ENTRIES = 600 };
size_t page_plotted_entries(const pb_field_info *info);
double page_plotted_value(const pb_field_info *info, const double *values, size_t entry);

// ---- replay.c

// A 3D replay. The last motion is the result, and those before it, such as "before" or "measured",
// are shown as ghosts or beside it. `size` is not read, and the model must outlive the page. A
// model's shapes are stored once, however many replays show them, and long motions are thinned.
void page_add_replay(page *p, const pb_model *model, const pb_motion *motions, size_t motion_count);

// A motion that is taken from a simulation while it runs, in bounded memory.
typedef struct page_film page_film;

// The film lives as long as the page. It is NULL after a failure, and accepted as that.
page_film *page_start_film(page *p, const pb_model *model);
void page_film_moment(page_film *film, pb_sim *sim, double time, bool is_last);

// A replay of the film, with the simulation's present parameters.
void page_add_film(page_film *film, pb_sim *sim);

#endif
