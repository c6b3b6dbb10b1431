// NumPy's files, made here byte by byte.
#include <stdio.h>
#include <zip.h>

#include "src/io/text.h"
#include "tests/io/log/tables.h"

typedef struct {
    const char *name, *type, *shape;
    const char *items;
    size_t size;
    bool is_fortran;
} array;

#define ITEMS(bytes) .items = (bytes), .size = sizeof(bytes) - 1

static file_text npy_of(arena *memory, array a)
{
    const char *header =
        arena_format(memory, "{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", a.type,
                     a.is_fortran ? "True" : "False", a.shape);
    const size_t length = strlen(header);
    char *bytes = ARENA_ZEROED(memory, char, 11 + length + a.size);
    require(bytes, "no memory");
    (void)snprintf(bytes, 9, "\x93NUMPY\1");
    bytes[8] = (char)length;
    memcpy(bytes + 10, header, length + 1);
    memcpy(bytes + 10 + length, a.items, a.size);
    return (file_text){bytes, 10 + length + a.size};
}

static const char *describe_archive(reading *last, const array *arrays, size_t count)
{
    zip_t *archive = zip_open("log", ZIP_CREATE | ZIP_TRUNCATE, NULL); // deflates
    for (size_t i = 0; i < count; i++) {
        const file_text file = npy_of(&last->memory, arrays[i]);
        zip_source_t *source = zip_source_buffer(archive, file.bytes, file.length, 0);
        assert_true(zip_file_add(archive, arrays[i].name, source, 0) >= 0);
    }
    assert_int_equal(zip_close(archive), 0);
    return describe_file(last, "log");
}

static void every_real_type_in_either_byte_order(void **state)
{
    const struct {
        array given;
        const char *wanted;
    } cases[] = {
        {{.type = "'>f8'", ITEMS("\xbf\xf8\0\0\0\0\0\0\x7f\xf8\0\0\0\0\0\0")}, "x: -1.5 nan"},
        {{.type = "'<f4'", ITEMS("\0\0\xc0\xbf\0\0\0\x40")}, "x: -1.5 2"},
        {{.type = "'<f2'", ITEMS("\0\xbe\1\0")}, "x: -1.5 5.9604644775390625e-08"},
        {{.type = "'|i1'", ITEMS("\xff\x7f")}, "x: -1 127"},
        {{.type = "'>i2'", ITEMS("\x80\0\1\0")}, "x: -32768 256"},
        {{.type = "'<u4'", ITEMS("\xff\xff\xff\xff\1\0\0\0")}, "x: 4294967295 1"},
        {{.type = "'|b1'", ITEMS("\1\0")}, "x: 1 0"},
        {{.type = "'>i8'", ITEMS("\x17\0\0\0\0\0\0\1\x17\0\0\0\0\0\0\4")}, "x: 0 3"},
        {{.type = "'>M8[ms]'", ITEMS("\0\0\1\0\0\0\0\0\0\0\1\0\0\0\0\xfa")}, "x: 0 0.25"},
        {{.type = "'>m8[m]'", ITEMS("\0\0\0\0\0\0\0\2\x80\0\0\0\0\0\0\0")}, "x: 120 nan"},
        {{.type = "'<f2'", ITEMS("\0\0\0\x7c")}, "log, row 1: \"x\" is not finite"},
        {{.type = "'|O'", ITEMS("\x80\2")}, "log: x holds pickled objects, which are never loaded"},
        {{.type = "'<c8'", ITEMS("0123456789abcdef")}, "complex"},
        {{.type = "[('a', '|i1')]", ITEMS("01")}, "records"},
        {{.type = "'<f8'", ITEMS("01234567")}, "log: x is cut short"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        array given = cases[i].given;
        given.name = "x.npy";
        given.shape = "2,";
        assert_holds(describe_archive(*state, &given, 1), cases[i].wanted);
    }
}

static void further_axes_give_columns_in_either_order(void **state)
{
    const array arrays[] = {
        {"c.npy", "'|u1'", "2, 2, 2", ITEMS("\0\1\2\3\4\5\6\7")},
        {"f.npy", "'|u1'", "2, 2, 2", ITEMS("\0\4\2\6\1\5\3\7"), .is_fortran = true},
        {"labels/f.npy", "'>U1'", "2,", ITEMS("\0\0\0\xe9\0\1\xf6\0")},
        {"t.npy", "'|u1'", "2, 1", ITEMS("\0\1")},
    };
    assert_string_equal(describe_archive(*state, arrays, COUNT(arrays)),
                        "c[0][0]: 0 4 | c[0][1]: 1 5 | c[1][0]: 2 6 | c[1][1]: 3 7 | "
                        "f[é][0]: 0 4 | f[é][1]: 1 5 | f[😀][0]: 2 6 | f[😀][1]: 3 7 | t: 0 1");
    reading *last = *state;
    const file_text lone = npy_of(&last->memory, (array){NULL, "'|u1'", "2, 2", ITEMS("\0\1\2\3")});
    write_bytes("log", lone.bytes, lone.length);
    assert_string_equal(describe_file(last, "log"), "1: 0 2 | 2: 1 3");
    assert_survives_damage(last, lone.bytes, lone.length);
}

static void other_arrays_matter_only_if_asked_for(void **state)
{
    const array arrays[] = {
        {"u.npy", "'|u1'", "3, 1", ITEMS("\0\1\2")},
        {"time.npy", "'|u1'", "2,", ITEMS("\0\1")},
        {"rate.npy", "'|u1'", "", ITEMS("\7")},
        {"notes.npy", "'|O'", "", ITEMS("\x80")},
        {"pullback_format.npy", "'|u1'", "", ITEMS("\2")},
    };
    assert_holds(describe_archive(*state, arrays, COUNT(arrays)), "a newer release wrote the file");
    (void)describe_archive(*state, arrays, COUNT(arrays) - 1);
    const log_table table = table_at(*state, "log");
    pb_error error;
    assert_non_null(log_find(&table, "time", &error));
    assert_null(log_find(&table, "u[0]", &error));
    assert_holds(error.message, "log: \"u\" has 3 rows, but \"time\" has 2");
    assert_null(log_find(&table, "rate", &error));
    assert_holds(error.message, "is one number");
}

static void other_archives_are_refused(void **state)
{
    reading *last = *state;
    array given = {"xl/workbook.xml", "'|u1'", "2,", ITEMS("\0\1")};
    assert_holds(describe_archive(last, &given, 1), "log: is a workbook");
    given.name = "x.npy";
    (void)describe_archive(last, &given, 1);
    file_text whole;
    assert_int_equal(text_read_file(&last->memory, "log", &whole), 0);
    write_bytes("log", whole.bytes, whole.length / 2);
    assert_holds(describe_file(last, "log"), "log: is damaged or cut short");
    assert_survives_damage(last, whole.bytes, whole.length);
}

SUITE(arrays, READING_TEST(every_real_type_in_either_byte_order),
      READING_TEST(further_axes_give_columns_in_either_order),
      READING_TEST(other_arrays_matter_only_if_asked_for), READING_TEST(other_archives_are_refused))
