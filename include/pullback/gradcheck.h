// Holds the gradient of a rollout against finite differences, for any scene and any fields.
//
// The loss is a random weighted sum of the observed fields over the rollout. Its derivative along
// random directions is compared with differences over a ladder of step sizes. Load the model with
// a solver `tolerance` near round-off, such as 1e-14: differences magnify a solver's error.
#ifndef PULLBACK_GRADCHECK_H
#define PULLBACK_GRADCHECK_H

#include "pullback/job.h"
#include "pullback/rollout.h"

PB_BEGIN

typedef enum {
    PB_VERDICT_NO_EFFECT = 0,  // the gradient and the differences are both too small to measure
    PB_VERDICT_RIGHT = 1,      // they agree
    PB_VERDICT_NON_SMOOTH = 2, // differences give no one slope: a kink, a jump, chaos or failures
    PB_VERDICT_WRONG = 3       // differences agree with each other, and not with the gradient
} pb_verdict;

typedef struct {
    size_t size;
    long steps;           // 0 is 100, or fewer with many particles
    long settle;          // steps that run first, and are not differentiated
    const char *keyframe; // the start; NULL is the file's

    // A state's start, a parameter, or an input, held or as (steps, *shape). Inputs that are not
    // given move a little around the file's values.
    const pb_values *values;
    size_t value_count;

    const pb_field *wrt; // to check; NULL is every state, input and parameter
    size_t wrt_count;
    const pb_field *observe; // by the loss; NULL is every state and output but von_mises
    size_t observe_count;

    bool each_entry; // a row for each entry of each field, in place of one for each field
    unsigned seed;
    int threads; // 0 is OpenMP's default

    const char *report;  // the path of an HTML page to write, or NULL
    pb_watcher progress; // is told `done` alone; true fails the check with PB_ERROR_INTERRUPTED
    void *context;
} pb_gradcheck_options;

// The verdict on a field, or on one entry of it: the highest that any of its values got. An input
// has one value for each entry and step. The result owns this struct, which may grow.
typedef struct {
    pb_field field;
    pb_verdict verdict;
    size_t counts[4]; // of values, by verdict
    size_t unchecked; // values that were left once one had been found wrong

    // The comparison behind the verdict. A wrong verdict always names one value.
    long entry;        // its row-major index in the field, or -1 for a direction through several
    long step;         // of an input's value, or -1
    double gradient;   // the loss's derivative in that value, or along that direction
    double difference; // the same by finite differences; 0 where `step_size` is
    double error;      // their distance, relative to the size of the gradient's terms
    double step_size;  // relative to the values' own size; 0 if every trial rollout failed
    bool one_sided;    // the values lie on a bound

    double substep_change; // as the result's, of this row's values alone
} pb_gradcheck_row;

// The library owns this struct, which may grow.
typedef struct {
    const pb_gradcheck_row *const *rows; // by field, in the options' order, and then by entry
    size_t row_count;
    const char *const *warnings; // why the gradient is inexact, or differences cannot judge it
    size_t warning_count;
    long steps;
    long rollouts, failed_rollouts; // trials, for the differences
    double noise;                   // of the loss, from round-off, relative to its size
    double rollout_seconds;         // of one rollout, on one thread
    double gradient_seconds;        // of one rollout and its backward pass

    // An exact gradient may still be a poor guide. Each caution says why, and what helps.
    const char *const *cautions;
    size_t caution_count;

    // How far the gradient moves when the substep is halved, relative to the larger of the two.
    // NaN if both are too small to measure, or if the finer rollout fails.
    double substep_change;

    // For each of steps + 1 times, the norm of the gradient of a random sum of the final state in
    // the state at that time, relative to the last. The growth is their largest geometric mean
    // in a tenth of the time, over that in the last tenth.
    const double *adjoint_norms;
    double adjoint_growth;
} pb_gradcheck_result;

// Wrong gradients are a result, not an error: this fails if the rollout or its gradient does.
PB_API pb_gradcheck_result *pb_gradcheck(const pb_model *model, const pb_gradcheck_options *options,
                                         pb_error *error);
PB_API void pb_gradcheck_free(pb_gradcheck_result *result);

PB_END

#endif
