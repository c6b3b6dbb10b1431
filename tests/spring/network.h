// A simulation of one <spring name="s">, from its attributes and children.
#ifndef TESTS_SPRING_NETWORK_H
#define TESTS_SPRING_NETWORK_H

#include "tests/engine/run.h"

// One spring along x, whose first end is pinned.
#define OSCILLATOR "<line fromto='0 0 0 1 0 0' counts='1'/><pin name='wall' vertices='0'/>"

enum { INTEGRATOR_COUNT = 5 };
extern const char *const INTEGRATORS[INTEGRATOR_COUNT]; // as attributes

typedef struct {
    pb_model *model;
    pb_sim *sim;
} trial_network;

// The format gives what follows "<spring name='s' ", up to the closing tag.
trial_network network_new(const char *overrides, const char *format, ...) PRINTF_LIKE(2);
void network_free(trial_network net);
void network_advance(trial_network net, int steps);

// `values` has room for the whole field.
void network_get(trial_network net, const char *field, double *values);
void network_set(trial_network net, const char *field, const double *values);
double network_entry(trial_network net, const char *field, size_t index);

#endif
