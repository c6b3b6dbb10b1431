// A file that a scene names, and messages that name both.
#ifndef IO_ASSET_FILE_H
#define IO_ASSET_FILE_H

#include <stdint.h>

#include "src/io/attributes.h"

typedef struct {
    arena *memory;
    load_report *report;
    const xml_element *element; // that names it, or NULL
    const char *path;
    file_text contents;
} asset_file;

// Reads the contents, which may not be empty.
pb_status asset_read(asset_file *file);

// Fails with a text that follows the file's name.
void asset_write_error(const asset_file *file, const char *format, ...) PRINTF_LIKE(2);
#define asset_error(file, ...) \
    (asset_write_error(file, __VA_ARGS__), (file)->element ? PB_ERROR_SCENE : PB_ERROR_ARGUMENT)

// Fails unless the file has as many bytes as its header promises.
pb_status asset_check_length(const asset_file *file, uint64_t promised);

// Little-endian numbers at an offset [bytes] that the caller has checked.
uint32_t asset_integer(const asset_file *file, size_t offset);
double asset_float(const asset_file *file, size_t offset);

#endif
