#include "tests/spring/network.h"

#include <stdio.h>

const char *const INTEGRATORS[INTEGRATOR_COUNT] = {
    "integrator='explicit'", "integrator='forward_euler'", "integrator='midpoint'",
    "integrator='implicit'", "beta='0.7'"};

scene_probe network_new(const char *overrides, const char *format, ...)
{
    char body[2000];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    return probe_new(overrides, "<spring name='s' %s</spring>", body);
}
