// Reading logs in tests, from files in a scratch folder.
#ifndef TESTS_IO_LOG_TABLES_H
#define TESTS_IO_LOG_TABLES_H

#include "src/io/log/log.h"
#include "tests/io/reading.h"
#include "tests/support/testing.h"

// A file's contents, and what they give.
typedef struct {
    const char *contents, *wanted;
} log_case;

// Must succeed.
log_table table_at(reading *last, const char *path);
log_table table_from(reading *last, const char *contents);

// Such as "t: 0 1 | x: 2 nan | y: FAULT", or the error.
const char *describe_file(reading *last, const char *path);

// Each file, named "log", is described as is wanted; or its description holds that.
void assert_tables(reading *last, const log_case *cases, size_t count);
void assert_messages(reading *last, const log_case *cases, size_t count);

// Reads the bytes with many small changes: each is a table or an error that names the file.
void assert_survives_damage(reading *last, const char *bytes, size_t length);

#endif
