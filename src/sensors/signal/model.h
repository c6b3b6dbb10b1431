// reading = gain x(t - delay) + bias + noise N(0, 1), entry by entry. Between steps x goes in a
// straight line, and before the first it stood still.
#ifndef SENSORS_SIGNAL_MODEL_H
#define SENSORS_SIGNAL_MODEL_H

#include <math.h>

#include "src/base/solver.h"
#include "src/math/random.h"
#include "src/sensors/signal/description.h"

typedef struct {
    const signal_description *description;
    size_t width; // entries
    int depth;    // the earlier steps that the history holds, the latest first
    int field;    // the reading's number
    random_stream stream;

    // Offsets. `has_begun` is hidden state: 0 until the first step has filled the history.
    size_t reading, terms[SIGNAL_TERM_COUNT], delay, seed, history, has_begun;
} signal_model;

typedef struct {
    signal_model *items;
    int count;
    double timestep;              // [s]
    const declared_field *fields; // of the whole model
} signal_set;

static inline double *source_entry(const signal_set *set, const signal_model *own, size_t i,
                                   const field_values *whole)
{
    const signal_source source = own->description->sources[i];
    return field_data(&set->fields[source.field], whole) + source.index;
}

// Entry i as it was `age` steps ago, among the values or their cotangents.
static inline double *past_entry(const signal_set *set, const signal_model *own, size_t i, int age,
                                 double *state, const field_values *whole)
{
    return age ? state + own->history + own->width * (size_t)(age - 1) + i
               : source_entry(set, own, i, whole);
}

// The two steps about the delayed time, by their ages.
typedef struct {
    int later, earlier;
    double share; // of the earlier
} delay_span;

static inline delay_span delay_span_of(const signal_set *set, const signal_model *own,
                                       const field_values *values)
{
    if (own->depth == 0 || values->of[PB_STATE][own->has_begun] == 0) return (delay_span){0};
    const double age = values->of[PB_PARAMETER][own->delay] / set->timestep;
    const int later = (int)fmin(floor(age), own->depth - 1);
    return (delay_span){later, later + 1, age - later};
}

// A step's draws depend on its number and the seed alone, so a replay gets the same.
random_stream signal_draws(const signal_set *set, const signal_model *own,
                           const field_values *values, double time);
double signal_draw(random_stream draws, size_t entry);

#endif
