// What the trajectory writers write reads back with the same bits, under names of the same entries.
#include "src/io/csv.h"
#include "src/io/entries.h"
#include "src/io/npz.h"
#include "tests/io/log/tables.h"
#include "tests/support/draws.h"

enum { ROWS = 4, MOST_COLUMNS = 128 };

#define NAMED(name) \
    "<body name='" name "'><joint name='" name "' type='slide'/><geom size='1'/></body>"

static const char scene[] = MUJOCO(
    WORLD(NAMED("=1+1") NAMED("&apos;a") NAMED("b, &quot;c&quot;;&#9;é")
              NAMED("d&#10;1 2 3 4&#13;&#10;e") NAMED(" f ") NAMED("g[0]") NAMED("g]") NAMED("*")
                  NAMED("0") NAMED("1:2") NAMED("h (m)") NAMED("g") NAMED("g] x") NAMED("g],y")
                      NAMED("m") NAMED("M") NAMED("#i") NAMED("&lt;/script&gt;")));

typedef struct {
    pb_model *model;
    const pb_field_info *fields[3];
    trajectory_layout layout;
    size_t width;
    double rows[ROWS][MOST_COLUMNS]; // the time first
} trajectory;

static void invent(trajectory *t)
{
    static const double corners[] = {0, -0.0, 1.234, 12345678901234568.0, 5e-324, -1.7e308, 1000};
    const char *const names[COUNT(t->fields)] = {"qpos", "xpos", "gravity"};
    *t = (trajectory){load_scene(scene, ""), .layout = {t->fields, COUNT(names)}};
    for (size_t i = 0; i < COUNT(names); i++) {
        t->fields[i] = pb_model_field_info(t->model, pb_model_field(t->model, names[i], NULL));
        t->width += t->fields[i]->length;
    }
    random_stream stream = {1};
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k <= t->width; k++)
            t->rows[row][k] = k == 0 ? 2e9 + 0.1 * (double)row
                              : row == 0
                                  ? corners[k % COUNT(corners)]
                                  : ldexp(random_weight(&stream), draw_index(&stream, 99) - 50);
}

static void assert_reads_back(reading *last, const trajectory *t)
{
    const log_table table = table_at(last, "log");
    assert_int_equal(table.row_count, ROWS);
    assert_int_equal(table.column_count, 1 + t->width);
    double seconds;
    assert_ptr_equal(log_time_column(&table, &seconds), table.columns);
    assert_close(seconds, 1, 0);
    entry_list all, one;
    assert_ok(entries_select(&last->memory, t->model, "qpos,xpos,gravity", &all, &error));
    for (size_t k = 0; k <= t->width; k++) {
        const log_column *column = &table.columns[k];
        assert_ptr_equal(log_find(&table, column->name, NULL), column);
        for (size_t row = 0; row < ROWS; row++)
            assert_same_bits(column->name, &column->values[row], &t->rows[row][k], 1);
        if (k == 0) continue;
        assert_ok(entries_select(&last->memory, t->model, column->name, &one, &error));
        assert_true(one.count == 1 && one.items[0].field == all.items[k - 1].field &&
                    one.items[0].index == all.items[k - 1].index);
    }
    pb_model_free(t->model);
}

static void csv_reads_back(void **state)
{
    trajectory t;
    invent(&t);
    staged_file file;
    assert_ok(staged_file_open(&file, "log", &error));
    assert_ok(csv_write_header(file.stream, "log", t.layout, &error));
    for (size_t row = 0; row < ROWS; row++)
        assert_ok(
            csv_write_row(file.stream, "log", *t.rows[row], t.rows[row] + 1, t.width, &error));
    assert_ok(staged_file_commit(&file, &error));
    assert_reads_back(*state, &t);
}

static void npz_reads_back(void **state)
{
    trajectory t;
    invent(&t);
    staged_file file;
    assert_ok(staged_file_open(&file, "log", &error));
    npz_writer *writer = npz_new(&file, t.layout, NULL);
    for (size_t row = 0; row < ROWS; row++)
        assert_ok(npz_write_row(writer, *t.rows[row], t.rows[row] + 1, &error));
    assert_ok(npz_finish(writer, NULL, NULL, &error));
    npz_free(writer);
    assert_ok(staged_file_commit(&file, &error));
    assert_reads_back(*state, &t);
}

SUITE(written, READING_TEST(csv_reads_back), READING_TEST(npz_reads_back))
