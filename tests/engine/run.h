// A simulation with a tape, driven by a fixed script, and a trace of every number that it gives.
#ifndef TESTS_ENGINE_RUN_H
#define TESTS_ENGINE_RUN_H

#include "pullback/pullback.h"
#include "tests/support/testing.h"

// A driven arm, a slider that touches nothing, and boxes that land one after another within the
// first RAIN_STEPS steps, so that frames grow as it runs.
extern const char RAIN[];
enum { RAIN_STEPS = 60, MOST_ENTRIES = 1024 };

typedef struct {
    double numbers[4096];
    size_t count;
} trace;

void assert_same_trace(const char *what, const trace *got, const trace *wanted);

typedef struct {
    const pb_model *model;
    pb_sim *sim;
    pb_tape *tape;
    long steps;
    long most_checkpoints; // at once, on the way back
    trace forward, backward;
} scripted_run;

pb_field field_of(const pb_model *model, const char *name);
size_t length_of(const pb_model *model, pb_field field);

#define TAPE(...) (&(pb_tape_options){.size = sizeof(pb_tape_options), __VA_ARGS__})

// With no tape if `options` is NULL.
scripted_run *run_new(const pb_model *model, const pb_tape_options *options);
void run_free(scripted_run *run);

// Returns to the start, and keeps all memory.
void run_restart(scripted_run *run);

// Sets the script's inputs, and steps.
pb_status run_step(scripted_run *run, pb_error *error);

// Steps up to this count, and traces the whole state there.
void run_to(scripted_run *run, long steps);

// Rewinds, and goes back to the step `until` with the script's cotangents. Traces the gradient in
// one field, or in all if that is -1: an input's at some steps on the way, and each at the end.
pb_status run_back(scripted_run *run, long until, pb_field field, pb_error *error);

// Both passes, with every frame kept.
scripted_run *run_reference(const pb_model *model, long steps);

// Goes all the way back, and compares both traces.
void assert_run_matches(const char *what, scripted_run *run, const scripted_run *reference);

#endif
