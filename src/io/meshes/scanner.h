// Words and numbers from a mesh file, as text or binary. The first failure is kept, and later calls
// give zero, so a reader checks only where it loops or allocates.
#ifndef IO_MESHES_SCANNER_H
#define IO_MESHES_SCANNER_H

#include "src/io/asset/file.h"

// How a binary file stores a number.
typedef struct {
    enum { STORED_SIGNED, STORED_UNSIGNED, STORED_REAL } kind;
    int bytes;
} stored_type;

#define STORED_INT32 ((stored_type){STORED_SIGNED, 4})
#define STORED_DOUBLE ((stored_type){STORED_REAL, 8})

typedef struct {
    const asset_file *file;
    locale_t c_locale;
    const char *at, *end;
    int line;            // of `at`; 0 once binary data makes it meaningless
    const char *subject; // what is being read, such as "the nodes", for messages
    bool is_by_line;     // words stop at a line's end, and '#' starts a comment
    bool is_binary, is_big_endian;
    pb_status status;
} scanner;

// A word, cut short if it is long.
typedef struct {
    char text[128];
} scanned_word;

static inline bool scan_is_sound(const scanner *from)
{
    return from->status == PB_OK;
}

// Fails with the file's name and the line in front.
void scan_write_error(scanner *from, const char *format, ...) PRINTF_LIKE(2);
#define scan_error(from, ...) (scan_write_error(from, __VA_ARGS__), scan_failure(from))
void scan_lacks_memory(scanner *from);

// The status after a failure, in a form that analysers see to be one.
static inline pb_status scan_failure(const scanner *from)
{
    return from->status == PB_OK ? PB_ERROR_SCENE : from->status;
}

// Moves to the next word, and says whether there is one.
bool scan_has_word(scanner *from);

// Empty if there is none.
scanned_word scan_word(scanner *from);

// Takes the next word if it is this one, in any case.
bool scan_accept(scanner *from, const char *word);

// Moves past the end of this line, and gives what was left of it, without spaces around.
scanned_word scan_rest_of_line(scanner *from);

// Goes to the first word of a line, from the start of one. False at the end of the file.
bool scan_next_record(scanner *from);

// Moves past the next occurrence of a text, or fails.
void scan_past(scanner *from, const char *text);

// The type matters in binary data alone. A real may be infinite or NaN.
double scan_real(scanner *from, stored_type type);
int64_t scan_integer(scanner *from, stored_type type);

// A number of items that are yet to come, each of which takes a byte at least.
int scan_count(scanner *from, stored_type type);

#endif
