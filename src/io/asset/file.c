#include "src/io/asset/file.h"

#include <endian.h>
#include <errno.h>

#include "src/io/sources.h"

pb_status asset_read(asset_file *file)
{
    const int failure = source_read(file->report, file->memory, file->path, &file->contents);
    if (failure == ENOMEM) return error_no_memory(file->report->error);
    if (!failure) return file->contents.length ? PB_OK : asset_error(file, "%s", "is empty");
    char buffer[128];
    return element_file_error(file->report, file->element, "\"%s\" cannot be read: %s", file->path,
                              strerror_r(failure, buffer, sizeof buffer));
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
