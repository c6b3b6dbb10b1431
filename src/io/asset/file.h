// A file that a scene names, and messages that name both.
#ifndef IO_ASSET_FILE_H
#define IO_ASSET_FILE_H

#include <stdint.h>

#include "src/io/attributes.h"

typedef struct {
    arena *memory;
    load_report *report;
    const xml_element *element; // that names it
    const char *path;
    file_text contents;
} asset_file;

// Reads the contents, which may not be empty.
pb_status asset_read(asset_file *file);

// Fails with a text that follows the file's name.
#define asset_error(file, format, ...) \
    element_error((file)->report, (file)->element, "\"%s\" " format, (file)->path, __VA_ARGS__)

// Fails unless the file has as many bytes as its header promises.
pb_status asset_check_length(const asset_file *file, uint64_t promised);

// Little-endian numbers at an offset [bytes] that the caller has checked.
uint32_t asset_integer(const asset_file *file, size_t offset);
double asset_float(const asset_file *file, size_t offset);

#endif
