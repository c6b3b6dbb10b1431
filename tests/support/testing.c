#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_fail(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail_msg("%s", message);
    abort();
}

void assert_all_close(const char *what, const double *got, const double *wanted, size_t count,
                      double tolerance)
{
    for (size_t i = 0; i < count; i++)
        require(fabs(got[i] - wanted[i]) <= tolerance * (1 + fabs(wanted[i])),
                "%s [%zu] is %.17g, not within %g of %.17g", what, i, got[i], tolerance, wanted[i]);
}

void assert_same_bits(const char *what, const double *got, const double *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require(got[i] == wanted[i] && !signbit(got[i]) == !signbit(wanted[i]),
                "%s [%zu] is %.17g, not %.17g", what, i, got[i], wanted[i]);
}

void assert_outcome(const char *call, pb_status got, const pb_error *error, pb_status wanted,
                    const char *part)
{
    require(got == wanted, "%s gave status %d, not %d: %s", call, got, wanted, error->message);
    require(got == PB_OK || (error->status == got && strstr(error->message, part)),
            "%s reported status %d and [%s], which should hold [%s]", call, error->status,
            error->message, part);
}

pb_model *load_scene(const char *text, const char *overrides)
{
    char words[256] = {0}, *rest = NULL;
    pb_override list[16];
    pb_load_options options = {.size = sizeof options, .overrides = list, .text = text};
    (void)snprintf(words, sizeof words, "%s", overrides);
    for (char *name = strtok_r(words, "= ", &rest); name; name = strtok_r(NULL, "= ", &rest)) {
        require(options.override_count < COUNT(list), "too many overrides");
        list[options.override_count++] = (pb_override){name, strtok_r(NULL, " ", &rest)};
    }
    for (char *c = words; c < words + sizeof words; c++)
        if (*c == ',') *c = ' ';
    pb_error error;
    pb_model *model = pb_model_load("scene.xml", &options, &error);
    require(model, "%s", error.message);
    return model;
}
