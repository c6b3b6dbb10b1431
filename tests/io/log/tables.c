#include "tests/io/log/tables.h"

#include <stdio.h>

#include "src/io/decimal.h"
#include "tests/support/draws.h"

log_table table_at(reading *last, const char *path)
{
    log_table table;
    assert_ok(log_read(&last->memory, path, &table, &error));
    return table;
}

log_table table_from(reading *last, const char *contents)
{
    write_file("log", contents);
    return table_at(last, "log");
}

const char *describe_file(reading *last, const char *path)
{
    arena *memory = &last->memory;
    log_table table;
    if (log_read(memory, path, &table, &last->error) != PB_OK) return last->error.message;
    const char *text = "";
    for (const log_column *c = table.columns; c < table.columns + table.column_count; c++) {
        text = arena_format(memory, "%s%s%s:", text, *text ? " | " : "", c->name);
        if (c->fault) text = arena_format(memory, "%s %s", text, c->fault);
        for (size_t row = 0; !c->fault && row < table.row_count; row++)
            text = arena_format(memory, "%s %s", text, decimal_from(c->values[row]).text);
    }
    return text;
}

static void assert_cases(reading *last, const log_case *cases, size_t count, bool is_whole)
{
    size_t failures = 0;
    for (const log_case *c = cases; c < cases + count; c++) {
        write_file("log", c->contents);
        const char *got = describe_file(last, "log");
        if (is_whole ? strcmp(got, c->wanted) == 0 : strstr(got, c->wanted) != NULL) continue;
        print_error("%s\n   gave %s\n    not %s\n", c->contents, got, c->wanted);
        failures++;
    }
    assert_int_equal(failures, 0);
}

void assert_tables(reading *last, const log_case *cases, size_t count)
{
    assert_cases(last, cases, count, true);
}

void assert_messages(reading *last, const log_case *cases, size_t count)
{
    assert_cases(last, cases, count, false);
}

void assert_survives_damage(reading *last, const char *bytes, size_t length)
{
    static const char letters[] = ",;\t \r\n\"'#.:-/e([)]09TUOf\xff";
    random_stream stream = {length};
    char *damaged = ARENA_ARRAY(&last->memory, char, length);
    require(damaged, "no memory");
    for (int trial = 0; trial < 500; trial++) {
        memcpy(damaged, bytes, length);
        for (int k = draw_index(&stream, 6); k >= 0; k--)
            damaged[draw_index(&stream, (int)length)] =
                letters[draw_index(&stream, sizeof letters - (trial % 8 != 0))];
        (void)remove("log"); // some file systems flush a file that is overwritten
        write_bytes("log", damaged, trial % 3 ? length : (size_t)draw_index(&stream, (int)length));
        const arena_mark before = arena_position(&last->memory);
        log_table table;
        const pb_status status = log_read(&last->memory, "log", &table, &last->error);
        if (status == PB_OK) assert_true(table.row_count > 0);
        if (status != PB_OK && status != PB_ERROR_MEMORY) assert_holds(last->error.message, "log");
        arena_rewind(&last->memory, before);
    }
}
