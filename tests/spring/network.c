#include "tests/spring/network.h"

#include <stdio.h>

const char *const INTEGRATORS[INTEGRATOR_COUNT] = {
    "integrator='symplectic_euler'", "integrator='forward_euler'", "integrator='implicit_midpoint'",
    "integrator='backward_euler'", "beta='0.7'"};

trial_network network_new(const char *overrides, const char *format, ...)
{
    char body[2048], text[2200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    (void)snprintf(text, sizeof text,
                   "<pullback version='1'><spring name='s' %s</spring></pullback>", body);
    trial_network net = {.model = load_scene(text, overrides)};
    net.sim = pb_sim_new(net.model, NULL, NULL);
    require(net.sim, "no simulation");
    return net;
}

void network_free(trial_network net)
{
    pb_sim_free(net.sim);
    pb_model_free(net.model);
}

void network_advance(trial_network net, int steps)
{
    for (int step = 0; step < steps; step++) assert_ok(pb_step(net.sim, &error));
}

void network_get(trial_network net, const char *field, double *values)
{
    const pb_field f = field_of(net.model, field);
    assert_ok(pb_get(net.sim, f, values, length_of(net.model, f), &error));
}

void network_set(trial_network net, const char *field, const double *values)
{
    const pb_field f = field_of(net.model, field);
    assert_ok(pb_set(net.sim, f, values, length_of(net.model, f), &error));
}

double network_entry(trial_network net, const char *field, size_t index)
{
    double values[MOST_ENTRIES];
    assert_in_range(length_of(net.model, field_of(net.model, field)), index + 1, MOST_ENTRIES);
    network_get(net, field, values);
    return values[index];
}
