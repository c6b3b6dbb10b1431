#include "tests/io/reading.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int reading_setup(void **state)
{
    reading *last = *state = calloc(1, sizeof *last);
    if (!last) return -1;
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(last->folder, sizeof last->folder, "%s/pullback-XXXXXX",
                   temporary ? temporary : "/tmp");
    return mkdtemp(last->folder) ? chdir(last->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int reading_teardown(void **state)
{
    reading *last = *state;
    const int failure = chdir("/") || nftw(last->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&last->memory);
    free(last);
    return failure;
}

pb_status try_reading(reading *last, const char *path, pb_load_options options)
{
    arena_free(&last->memory);
    last->error = (pb_error){0};
    last->report =
        (load_report){.memory = &last->memory, .error = &last->error, .lenient = options.lenient};
    return scene_read(path, &options, &last->report, &last->scene);
}

static const rigid_description *read_or_fail(reading *last, const char *path, const char *contents)
{
    if (try_reading(last, path, (pb_load_options){.text = contents}) != PB_OK)
        fail_msg("%s", last->error.message);
    return &last->scene.rigid;
}

const rigid_description *read_file(reading *last, const char *path)
{
    return read_or_fail(last, path, NULL);
}

const rigid_description *read_scene(reading *last, const char *contents)
{
    return read_or_fail(last, "scene.xml", contents);
}

void write_bytes(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *contents)
{
    write_bytes(path, contents, strlen(contents));
}

void assert_holds(const char *message, const char *part)
{
    if (!strstr(message, part)) fail_msg("[%s] is not in [%s]", part, message);
}

void assert_refused(reading *last, const char *path, pb_load_options options, pb_status status,
                    const char *part)
{
    const pb_status given = try_reading(last, path, options);
    assert_holds(last->error.message, part);
    assert_int_equal(given, status);
    assert_int_equal(last->error.status, status);
}

void assert_warned_once(const reading *last, const char *part)
{
    if (last->report.warning_count != 1)
        fail_msg("%zu warnings, not one with [%s]", last->report.warning_count, part);
    assert_holds(last->report.warnings[0], part);
}

void assert_near(const char *what, const double *got, const double *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(got[i] - wanted[i]) <= 1e-12 * (1 + fabs(wanted[i]))))
            fail_msg("%s[%zu] is %.17g, not %.17g", what, i, got[i], wanted[i]);
}

void use_decimal_comma(const reading *last)
{
    write_file(
        "rules",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    write_file("letters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    assert_int_not_equal(system("localedef --quiet --force -i ./rules -f ./letters ./comma"), -1);
    assert_int_equal(setenv("LOCPATH", last->folder, 1), 0);
    const bool has_comma = setlocale(LC_NUMERIC, "comma");
    assert_int_equal(unsetenv("LOCPATH"), 0);
    if (!has_comma) {
        print_message("localedef could not make a locale with a decimal comma\n");
        skip();
    }
}
