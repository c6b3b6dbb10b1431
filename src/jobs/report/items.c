// The parts of a page that are words and single numbers.
#include <math.h>
#include <stdlib.h>

#include "src/jobs/report/contents.h"

enum { MOST_MATRIX_ROWS = 60, MOST_TABLE_ROWS = 2000 };

static void add_words(page *p, const char *kind, const char *title, page_tone tone,
                      const char *text)
{
    FILE *out = page_record(p, kind, title, tone);
    if (!out) return;
    record_text(out, "text", text);
    record_close(out);
}

void page_add_note(page *p, page_tone tone, const char *text)
{
    add_words(p, "note", NULL, tone, text);
}

void page_add_section(page *p, const char *title, const char *text)
{
    add_words(p, "section", title, TONE_PLAIN, text);
}

void page_add_choice(page *p, const char *name)
{
    add_words(p, "choice", name, TONE_PLAIN, NULL);
}

static bool takes_one_more(page *p, long *left)
{
    if (*left == 0)
        page_add_note(p, TONE_PLAIN,
                      page_format(p, "These are the first %d rows.", MOST_TABLE_ROWS));
    if (*left >= 0) --*left;
    return *left >= 0;
}

static bool takes_cell(page *p)
{
    return page_is_sound(p) && takes_one_more(p, &p->cells_left);
}

void page_add_text_cell(page *p, const char *text, page_tone tone)
{
    if (takes_cell(p)) add_words(p, "cell", NULL, tone, text ? text : "");
}

void page_add_estimates(page *p, const char *title)
{
    add_words(p, "estimates", title, TONE_PLAIN, NULL);
    if (p) p->estimates_left = MOST_TABLE_ROWS;
}

void page_add_figure(page *p, page_figure figure)
{
    FILE *out = page_record(p, "figure", figure.label, figure.tone);
    if (!out) return;
    record_number(out, "value", figure.value);
    record_text(out, "text", figure.text);
    record_text(out, "unit", figure.unit);
    record_text(out, "detail", figure.detail);
    record_close(out);
}

void page_add_table(page *p, const char *title, const char *const *headings)
{
    FILE *out = page_record(p, "table", title, TONE_PLAIN);
    if (!out) return;
    size_t count = 0;
    while (headings[count]) count++;
    p->cells_left = MOST_TABLE_ROWS * (long)count;
    record_texts(out, "headings", headings, count);
    record_close(out);
}

void page_add_number_cell(page *p, double value, page_tone tone)
{
    FILE *out = takes_cell(p) ? page_record(p, "cell", NULL, tone) : NULL;
    if (!out) return;
    record_number(out, "value", value);
    record_close(out);
}

void page_add_estimate(page *p, page_estimate estimate)
{
    if (!page_is_sound(p) || !takes_one_more(p, &p->estimates_left)) return;
    FILE *out = page_record(p, "estimate", estimate.label, estimate.tone);
    if (!out) return;
    record_text(out, "unit", estimate.unit);
    record_number(out, "value", estimate.value);
    record_number(out, "error", estimate.error);
    record_number(out, "start", estimate.start);
    record_text(out, "remark", estimate.remark);
    record_close(out);
}

typedef struct {
    size_t index;
    double strength; // its greatest entry off the diagonal
} matrix_row;

static int by_index(const void *first, const void *second)
{
    const matrix_row *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_strength(const void *first, const void *second)
{
    const matrix_row *a = first, *b = second;
    if (a->strength == b->strength) return by_index(a, b);
    return a->strength > b->strength ? -1 : 1;
}

// Puts the strongest rows first, in their own order, and returns how many those are.
static size_t choose_rows(const double *entries, size_t count, matrix_row *rows)
{
    for (size_t i = 0; i < count; i++) {
        rows[i] = (matrix_row){i, 0};
        for (size_t j = 0; j < count; j++)
            if (j != i) rows[i].strength = fmax(rows[i].strength, fabs(entries[i * count + j]));
    }
    if (count <= MOST_MATRIX_ROWS) return count;
    qsort(rows, count, sizeof *rows, by_strength);
    qsort(rows, MOST_MATRIX_ROWS, sizeof *rows, by_index);
    return MOST_MATRIX_ROWS;
}

void page_add_matrix(page *p, const char *title, const char *const *labels, const double *entries,
                     size_t count)
{
    if (!page_is_sound(p) || count == 0) return;
    matrix_row *rows = ARENA_ARRAY(&p->memory, matrix_row, count);
    if (!rows) {
        page_lacks_memory(p);
        return;
    }
    const size_t shown = choose_rows(entries, count, rows);
    const char *shown_labels[MOST_MATRIX_ROWS];
    for (size_t i = 0; i < shown; i++) shown_labels[i] = labels[rows[i].index];
    FILE *out = page_record(p, "matrix", title, TONE_PLAIN);
    record_number(out, "count", (double)count);
    record_texts(out, "labels", shown_labels, shown);
    packer list = pack_open(out, "entries", PACK_F32);
    for (size_t i = 0; i < shown; i++)
        for (size_t j = 0; j < shown; j++)
            pack_add(&list, entries[rows[i].index * count + rows[j].index]);
    pack_close(&list);
    record_close(out);
}
