// A page's life: from its start to the one file that holds its data, style and script.
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "src/io/path.h"
#include "src/io/staged_file.h"
#include "src/io/text_stream.h"
#include "src/io/trajectory.h"
#include "src/jobs/report/contents.h"
#include "tools/report/embedded.h"

enum { REPORT_FORMAT = 1, MOST_POINTS = 4096 };

// The policy makes the browser refuse every request.
#define HEAD                                                                                     \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"                    \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                 \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; " \
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"                                 \
    "<link rel=\"icon\" href=\"data:,\">\n"

pb_status page_check_path(const char *path, pb_error *error)
{
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    staged_file_discard(&file);
    const char *extension = path_extension(path);
    if (strcasecmp(extension, "html") == 0 || strcasecmp(extension, "htm") == 0) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "a report needs a name that ends in .html, not '%s'",
                     path);
}

page *page_new(const char *job, const char *title, const char *subtitle)
{
    page *p = calloc(1, sizeof *p);
    if (!p) return NULL;
    p->point_limit = MOST_POINTS;
    p->moment_limit = SIZE_MAX;
    p->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    p->records = text_stream_open(&p->written.bytes, &p->written.length);
    p->title = arena_format(&p->memory, "%s", title ? title : "pullback");
    if (!p->c_locale || !p->records || !p->title) {
        page_free(p);
        return NULL;
    }
    FILE *out = page_record(p, "page", title, TONE_PLAIN);
    record_number(out, FORMAT_KEY, REPORT_FORMAT);
    record_text(out, "version", pb_version());
    record_text(out, "job", job);
    record_text(out, "subtitle", subtitle);
    record_close(out);
    return p;
}

void page_free(page *p)
{
    if (!p) return;
    for (size_t i = 0; i < p->trace_count; i++) trace_free(&p->traces[i]);
    for (size_t i = 0; i < p->track_count; i++) track_free(&p->tracks[i]);
    for (size_t i = 0; i < p->cast_count; i++) free(p->casts[i].bytes);
    page_free_films(p);
    if (p->records) (void)fclose(p->records);
    if (p->c_locale) freelocale(p->c_locale);
    free(p->written.bytes);
    free(p->html.bytes);
    arena_free(&p->memory);
    free(p);
}

FILE *page_record(page *p, const char *kind, const char *title, page_tone tone)
{
    static const char *const tones[] = {NULL, "good", "warning", "bad"};
    if (!page_is_sound(p)) return NULL;
    record_open(p->records, kind);
    record_text(p->records, "title", title);
    record_text(p->records, "tone", tones[tone]);
    return p->records;
}

const char *page_format(page *p, const char *format, ...)
{
    if (!page_is_sound(p)) return "";
    va_list arguments;
    va_start(arguments, format);
    const locale_t own = uselocale(p->c_locale);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    uselocale(own);
    va_end(arguments);
    const char *kept = length < 0 ? NULL : arena_copy(&p->memory, text, (size_t)length + 1);
    if (length >= 0) free(text);
    if (!kept) page_lacks_memory(p);
    return kept ? kept : "";
}

static pb_status check_whole(page *p, pb_error *error)
{
    if (p && p->failure.status != PB_OK)
        return error_set(error, p->failure.status, "%s", p->failure.message);
    return p && fflush(p->records) == 0 && !ferror(p->records) ? PB_OK : error_no_memory(error);
}

static void write_document(const page *p, FILE *stream)
{
    (void)fputs(HEAD "<title>", stream);
    write_html_text(stream, p->title);
    (void)fprintf(stream, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", report_style);
    (void)fputs("<noscript>This report needs JavaScript.</noscript>\n"
                "<script id=\"records\" type=\"application/jsonl\">\n",
                stream);
    (void)fwrite(p->written.bytes, 1, p->written.length, stream);
    for (size_t i = 0; i < p->cast_count; i++) (void)fputs(p->casts[i].bytes, stream);
    for (size_t i = 0; i < p->trace_count; i++) trace_write(&p->traces[i], stream);
    for (size_t i = 0; i < p->track_count; i++) track_write(&p->tracks[i], stream);
    (void)fprintf(stream, "</script>\n<script>\n\"use strict\";\n%s</script>\n</body>\n</html>\n",
                  report_script);
}

pb_status page_save(page *p, const char *path, pb_error *error)
{
    TRY(check_whole(p, error));
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    write_document(p, file.stream);
    return staged_file_commit(&file, error);
}

const char *page_html(page *p, pb_error *error)
{
    if (check_whole(p, error) != PB_OK) return NULL;
    if (p->html.bytes) return p->html.bytes;
    FILE *stream = text_stream_open(&p->html.bytes, &p->html.length);
    if (stream) {
        write_document(p, stream);
        const bool is_whole = !ferror(stream);
        if (fclose(stream) == 0 && is_whole && p->html.bytes) return p->html.bytes;
    }
    page_lacks_memory(p);
    (void)error_no_memory(error);
    return NULL;
}
