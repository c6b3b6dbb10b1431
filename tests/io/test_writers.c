// CSV, NPZ, and files that appear whole or not at all.
#include <dirent.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "src/io/csv.h"
#include "src/io/decimal.h"
#include "src/io/npy.h"
#include "src/io/npz.h"
#include "src/io/utf8.h"
#include "src/jobs/random.h"
#include "tests/io/reading.h"

static const char *const labels[] = {"=1+1", "a,\"b\"\n\xc3\xa9"};
static const pb_field_info pairs = {
    .name = "pos", .rank = 2, .shape = {2, 2}, .length = 4, .unit = "m", .labels = labels};
static const pb_field_info formula = {.name = "=x.mass", .length = 1, .unit = "kg"};
static const pb_field_info *const fields[] = {&pairs, &formula};
static const trajectory_layout layout = {fields, 2};
static const double row[] = {0.1, -0.0, 1e-300, 1.0 / 3, 7};

// Counts the working folder's files, hidden ones too.
static int count_files(void)
{
    DIR *folder = opendir(".");
    if (!folder) return -1;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        count++;
    }
    closedir(folder);
    return count;
}

static void assert_file(const char *path, const char *expected)
{
    char contents[512] = "";
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    assert_int_equal(fread(contents, 1, sizeof contents - 1, stream), strlen(expected));
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(contents, expected);
}

static staged_file draft_of(const char *path, const char *contents)
{
    staged_file file;
    assert_int_equal(staged_file_open(&file, path, NULL), PB_OK);
    assert_true(fputs(contents, file.stream) >= 0);
    return file;
}

static void save(const char *path, const char *contents)
{
    staged_file file = draft_of(path, contents);
    assert_int_equal(staged_file_commit(&file, NULL), PB_OK);
}

static void numbers_read_back_to_the_same_bits(void **state)
{
    (void)state;
    const double edges[] = {-0.0, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1e23, 0.1 + 0.2, -INFINITY};
    random_stream stream = {0};
    for (size_t i = 0; i < 20000; i++) {
        const uint64_t bits = random_bits(&stream);
        double value;
        memcpy(&value, i < sizeof edges / sizeof *edges ? (const void *)&edges[i] : &bits, 8);
        const double back = strtod(decimal_from(value).text, NULL);
        if (!isnan(value)) assert_memory_equal(&back, &value, sizeof value);
    }
    assert_string_equal(decimal_from(0.1).text, "0.1");
}

static void numbers_have_a_point_in_every_locale(void **state)
{
    use_decimal_comma(*state);
    const decimal plain = decimal_from(-0.1), scaled = decimal_from(2.5e-30);
    (void)setlocale(LC_NUMERIC, "C");
    assert_string_equal(plain.text, "-0.1");
    assert_string_equal(scaled.text, "2.5e-30");
}

static void broken_utf8_is_replaced_byte_by_byte(void **state)
{
    (void)state;
    const char *text = "\xf0\x9f\x90\x95\xc0\xaf\xe2\x82";
    assert_int_equal(utf8_next(&text), 0x1f415);
    for (int i = 0; i < 4; i++) assert_int_equal(utf8_next(&text), UTF8_REPLACEMENT);
    assert_int_equal(*text, '\0');
}

static void csv_keeps_labels_as_text(void **state)
{
    (void)state;
    staged_file file = draft_of("out.csv", "");
    assert_int_equal(csv_write_header(file.stream, file.path, layout, NULL), PB_OK);
    assert_int_equal(csv_write_row(file.stream, file.path, 0.5, row, 5, NULL), PB_OK);
    assert_int_equal(staged_file_commit(&file, NULL), PB_OK);
    assert_file("out.csv", "time,pos[=1+1][0],pos[=1+1][1],\"pos[a,\"\"b\"\"\n\xc3\xa9][0]\","
                           "\"pos[a,\"\"b\"\"\n\xc3\xa9][1]\",'=x.mass,pullback_format\n"
                           "0.5,0.1,-0.0,1e-300,0.3333333333333333,7,1\n");
}

static void assert_member(zip_t *archive, const char *name, const char *header_part,
                          const void *data, size_t size)
{
    char bytes[NPY_HEADER_SIZE + 128];
    zip_file_t *member = zip_fopen(archive, name, 0);
    assert_non_null(member);
    assert_int_equal(zip_fread(member, bytes, sizeof bytes), NPY_HEADER_SIZE + size);
    zip_fclose(member);
    assert_memory_equal(bytes, "\x93NUMPY\x01", 7);
    assert_non_null(memmem(bytes, NPY_HEADER_SIZE, header_part, strlen(header_part)));
    assert_memory_equal(bytes + NPY_HEADER_SIZE, data, size);
}

static pb_status write_npz(staged_file *file, bool (*interrupted)(void *))
{
    npz_writer *writer = npz_new(file, layout, NULL);
    assert_non_null(writer);
    for (int i = 0; i < 2; i++) assert_int_equal(npz_write_row(writer, i, row, NULL), PB_OK);
    const pb_status status = npz_finish(writer, interrupted, NULL, NULL);
    npz_free(writer);
    return status;
}

static void npz_holds_arrays_labels_units_and_its_version(void **state)
{
    (void)state;
    staged_file file = draft_of("out.npz", "");
    assert_int_equal(write_npz(&file, NULL), PB_OK);
    assert_int_equal(staged_file_commit(&file, NULL), PB_OK);
    assert_int_equal(count_files(), 1);

    zip_t *archive = zip_open("out.npz", ZIP_RDONLY | ZIP_CHECKCONS, NULL);
    assert_non_null(archive);
    const double positions[] = {row[0], row[1], row[2], row[3], row[0], row[1], row[2], row[3]};
    const uint32_t texts[2][7] = {{'=', '1', '+', '1'}, {'a', ',', '"', 'b', '"', '\n', 0xe9}};
    assert_member(archive, "pullback_format.npy", "i8'", (int64_t[]){1}, 8);
    assert_member(archive, "time.npy", "(2,)", (double[]){0, 1}, 16);
    assert_member(archive, "pos.npy", "(2,2,2,)", positions, sizeof positions);
    assert_member(archive, "=x.mass.npy", "(2,)", (double[]){7, 7}, 16);
    assert_member(archive, "labels/pos.npy", "U7'", texts, sizeof texts);
    assert_member(archive, "units/pos.npy", "()", (uint32_t[]){'m'}, 4);
    zip_discard(archive);
}

static bool always(void *context)
{
    return !context;
}

static void an_interrupted_npz_leaves_the_earlier_file(void **state)
{
    (void)state;
    save("out.npz", "earlier");
    staged_file file = draft_of("out.npz", "");
    assert_int_equal(write_npz(&file, always), PB_ERROR_INTERRUPTED);
    staged_file_discard(&file);
    assert_file("out.npz", "earlier");
    assert_int_equal(count_files(), 1);
}

static void a_file_is_replaced_at_once_through_its_link_with_its_permissions(void **state)
{
    (void)state;
    save("real", "earlier");
    assert_int_equal(chmod("real", 0600) | symlink("real", "link"), 0);
    staged_file file = draft_of("link", "later");
    assert_int_equal(fflush(file.stream), 0);
    assert_file("real", "earlier");
    assert_int_equal(staged_file_commit(&file, NULL), PB_OK);
    assert_file("real", "later");
    struct stat status;
    assert_int_equal(stat("real", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_int_equal(count_files(), 2);
}

static void a_failed_write_leaves_the_earlier_file(void **state)
{
    (void)state;
    save("out", "earlier");
    staged_file file = draft_of("out", "more than the limit allows");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max}), 0);
    pb_error error;
    const pb_status status = staged_file_commit(&file, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(status, PB_ERROR_FILE);
    assert_string_equal(error.message, "out: cannot write: File too large");
    assert_file("out", "earlier");
    assert_int_equal(count_files(), 1);
}

static void a_path_that_cannot_be_a_file_is_named(void **state)
{
    (void)state;
    staged_file file;
    pb_error error;
    assert_int_equal(staged_file_open(&file, "missing/out", &error), PB_ERROR_FILE);
    assert_string_equal(error.message, "missing/out: cannot write: No such file or directory");
    assert_int_equal(staged_file_open(&file, ".", &error), PB_ERROR_FILE);
    assert_string_equal(error.message, ".: cannot write: not a regular file");
    assert_int_equal(count_files(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_to_the_same_bits),
        READING_TEST(numbers_have_a_point_in_every_locale),
        cmocka_unit_test(broken_utf8_is_replaced_byte_by_byte),
        READING_TEST(csv_keeps_labels_as_text),
        READING_TEST(npz_holds_arrays_labels_units_and_its_version),
        READING_TEST(an_interrupted_npz_leaves_the_earlier_file),
        READING_TEST(a_file_is_replaced_at_once_through_its_link_with_its_permissions),
        READING_TEST(a_failed_write_leaves_the_earlier_file),
        READING_TEST(a_path_that_cannot_be_a_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
