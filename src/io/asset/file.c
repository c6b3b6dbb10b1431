#include "src/io/asset/file.h"

#include <endian.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "src/io/sources.h"

void asset_write_error(const asset_file *file, const char *format, ...)
{
    char text[sizeof(pb_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (file->element)
        element_write_error(file->report, file->element, "\"%s\" %s", file->path, text);
    else
        error_write(file->report->error, PB_ERROR_ARGUMENT, "\"%s\" %s", file->path, text);
}

pb_status asset_read(asset_file *file)
{
    const int failure = source_read(file->report, file->memory, file->path, &file->contents);
    if (failure == ENOMEM) return error_no_memory(file->report->error);
    if (!failure) return file->contents.length ? PB_OK : asset_error(file, "%s", "is empty");
    asset_write_error(file, "cannot be read: %s", text_failure_reason(failure).text);
    return error_blame_file(file->report->error);
}

pb_status asset_check_length(const asset_file *file, uint64_t promised)
{
    if (file->contents.length >= promised) return PB_OK;
    return asset_error(file, "is truncated: it has %zu bytes, but needs %ju", file->contents.length,
                       (uintmax_t)promised);
}

uint32_t asset_integer(const asset_file *file, size_t offset)
{
    uint32_t bits;
    memcpy(&bits, file->contents.bytes + offset, sizeof bits);
    return le32toh(bits);
}

double asset_float(const asset_file *file, size_t offset)
{
    const uint32_t bits = asset_integer(file, offset);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
