// Reading scenes in tests, as far as their descriptions.
#ifndef TESTS_IO_READING_H
#define TESTS_IO_READING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "src/io/read.h"

#define MUJOCO(sections) "<mujoco>" sections "</mujoco>"
#define WORLD(contents) "<worldbody>" contents "</worldbody>"
#define BODY(contents) WORLD("<body name='b'>" contents "</body>")
#define BALL "<geom name='g' size='1'/>"
#define HINGED BODY("<joint name='j' range='-30 60'/>" BALL)
#define DRIVEN(actuators) HINGED "<actuator>" actuators "</actuator>"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// The last scene that was read. It lasts until the next, or the end of the test.
typedef struct {
    arena memory;
    pb_error error;
    load_report report;
    scene_description scene;
    char folder[256]; // a scratch folder, which is the current one
} reading;

int reading_setup(void **state);
int reading_teardown(void **state);
#define READING_TEST(name) cmocka_unit_test_setup_teardown(name, reading_setup, reading_teardown)

pb_status try_reading(reading *last, const char *path, pb_load_options options);

// These must succeed. A text is named "scene.xml".
const rigid_description *read_file(reading *last, const char *path);
const rigid_description *read_scene(reading *last, const char *contents);

void write_bytes(const char *path, const char *bytes, size_t length);
void write_file(const char *path, const char *contents);

// Switches LC_NUMERIC to a locale made in the scratch folder, or skips the test.
void use_decimal_comma(const reading *last);

void assert_holds(const char *message, const char *part);
void assert_refused(reading *last, const char *path, pb_load_options options, pb_status status,
                    const char *part);
void assert_warned_once(const reading *last, const char *part);

void assert_near(const char *what, const double *got, const double *wanted, size_t count);
#define assert_values(got, ...) \
    assert_near(#got, got, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

#endif
