#include "src/base/report.h"

#include <stdarg.h>
#include <stdio.h>

static void compose(pb_error *text, origin where, const char *format, va_list arguments)
{
    (void)vsnprintf(text->message, sizeof text->message, format, arguments);
    if (where.line > 0)
        error_prefix(text, "%s:%d: ", where.file, where.line);
    else
        error_prefix(text, "%s: ", where.file);
}

static pb_status keep_warning(load_report *report, const char *text, const char *ending)
{
    const char **warnings = arena_extend(report->memory, (void *)report->warnings,
                                         report->warning_count, sizeof *warnings);
    const char *kept = arena_format(report->memory, "%s%s", text, ending);
    if (!warnings || !kept) return error_no_memory(report->error);
    warnings[report->warning_count++] = kept;
    report->warnings = warnings;
    return PB_OK;
}

void report_write_error(load_report *report, pb_status status, origin where, const char *format,
                        ...)
{
    pb_error text;
    va_list arguments;
    va_start(arguments, format);
    compose(&text, where, format, arguments);
    va_end(arguments);
    error_write(report->error, status, "%s", text.message);
}

pb_status report_warning(load_report *report, origin where, const char *format, ...)
{
    pb_error text;
    va_list arguments;
    va_start(arguments, format);
    compose(&text, where, format, arguments);
    va_end(arguments);
    return keep_warning(report, text.message, "");
}

pb_status report_unsupported(load_report *report, origin where, const char *format, ...)
{
    pb_error text;
    va_list arguments;
    va_start(arguments, format);
    compose(&text, where, format, arguments);
    va_end(arguments);
    if (report->lenient)
        return keep_warning(report, text.message, " is not supported, and is left out");
    return error_set(report->error, PB_ERROR_UNSUPPORTED,
                     "%s is not supported (a lenient load leaves it out)", text.message);
}
