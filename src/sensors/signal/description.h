// Signals as plain data: entries of any fields, as an imperfect instrument reports them.
#ifndef SENSORS_SIGNAL_DESCRIPTION_H
#define SENSORS_SIGNAL_DESCRIPTION_H

#include "pullback/model.h"
#include "src/base/report.h"

typedef enum { SIGNAL_GAIN, SIGNAL_BIAS, SIGNAL_NOISE, SIGNAL_TERM_COUNT } signal_term;

enum { MOST_DELAYED_STEPS = 1000000 };

static inline const char *signal_term_name(signal_term term)
{
    return (const char *[]){"gain", "bias", "noise"}[term];
}

typedef struct {
    pb_field field;
    size_t index;
} signal_source;

typedef struct {
    origin origin;
    const char *entries;                // as users name them
    double *terms[SIGNAL_TERM_COUNT];   // one number for each entry, once those are found
    int term_counts[SIGNAL_TERM_COUNT]; // as written
    double delay, most_delay;           // [s]
    int seed;

    // Found once the other solvers have their fields.
    signal_source *sources;
    pb_field_info reading; // its shape, unit and labels
    pb_field *outputs;     // the sources' fields that are outputs, once each
    int output_count;
} signal_description;

typedef struct {
    signal_description *items;
    int count;
} signal_list;

#endif
