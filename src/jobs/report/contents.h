// What a page holds until it is written.
#ifndef JOBS_REPORT_CONTENTS_H
#define JOBS_REPORT_CONTENTS_H

#include <locale.h>

#include "src/base/arena.h"
#include "src/jobs/report/page.h"
#include "src/jobs/report/record.h"
#include "src/jobs/report/trace.h"
#include "src/jobs/report/track.h"

// A model whose surfaces are on the page.
typedef struct staged_model staged_model;

typedef struct {
    char *bytes;
    size_t length;
} page_text;

struct page {
    arena memory;
    pb_error failure; // the first
    locale_t c_locale;
    const char *title;
    FILE *records; // writes to `written`
    page_text written, html;

    // Records name these by index. They are written last, thinned to share their budgets.
    trace *traces;
    track *tracks;
    size_t trace_count, track_count;
    size_t point_count;               // in all traces
    size_t point_limit, moment_limit; // of each
    page_plot plot;                   // the last

    long cells_left, estimates_left; // in the last table and chart; -1 once a note has said so

    staged_model *models;
    page_text *casts; // the records of a motion's shapes, which most motions share
    size_t cast_count, surface_count, mesh_count;
    size_t swarm_size; // particles and their like times moments, of all motions
    page_film *films;  // the last, which links to the others
};

// Whether there is a page to add to.
static inline bool page_is_sound(const page *p)
{
    return p && p->failure.status == PB_OK;
}

static inline void page_lacks_memory(page *p)
{
    (void)error_no_memory(&p->failure);
}

// Opens a record, with its title and tone. NULL unless the page is sound.
FILE *page_record(page *p, const char *kind, const char *title, page_tone tone);

// Gives back what replays hold outside the page's arena.
void page_free_films(page *p);

#endif
