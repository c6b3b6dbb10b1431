// Finds the inputs, start and parameters that make a rollout's loss least.
//
// A task comes from a file, from the options, or from both. The members have the names and the
// meaning of the file's attributes: see docs/optimize.md. Entries are named as in "qpos[knee]",
// "xpos[hand][2]" or "ctrl", with commas between several.
#ifndef PULLBACK_OPTIMIZE_H
#define PULLBACK_OPTIMIZE_H

#include "pullback/job.h"
#include "pullback/rollout.h"

PB_BEGIN

// None, one for all entries, or one for each. Where values may change in time, also several rows
// of one for each entry.
typedef struct {
    const double *data;
    size_t length;
    size_t rows; // if not 0, the length of the array's first axis, which is then checked
} pb_numbers;

// Sets a state's start, a parameter or an input. For a variable that is its starting guess.
typedef struct {
    const char *entries;
    pb_numbers value;
} pb_setting;

typedef enum { PB_SPLINE_LINEAR = 0, PB_SPLINE_HOLD = 1, PB_SPLINE_CUBIC = 2 } pb_spline;

typedef struct {
    size_t size;
    const char *entries; // all inputs, all states or all parameters
    long knots;          // of inputs; 0 is a value for each step
    pb_spline spline;
    pb_numbers lower, upper; // by default a control's range, or the field's bounds
    pb_numbers scale;        // a large change; by default half of the range
    pb_numbers guess;        // by default the scene's values
    const char *file;        // a table that holds the guess
} pb_variable;

// The sum of weight (entry - target)^2: over the steps from `start` to `end`, times the timestep;
// or else at some times, or at the end. A whole quaternion counts by its angle from the target.
typedef struct {
    size_t size;
    const char *name; // by default the entries
    const char *entries;
    const char *relative_to; // as many entries, which are taken from those
    pb_numbers weight;       // by default 1

    // The target is zero, or one of these three.
    pb_numbers target;
    const char *keyframe; // the entries' values there
    const char *file;     // a table
    const char *columns;  // of that table, with commas between; by default the entries' names

    double start, end; // [s]; an `end` of 0 is the horizon's
    pb_numbers at;     // [s]
    bool final;

    pb_numbers lower, upper; // only the part of the error that is outside these counts
    double huber;            // beyond this size an error counts linearly; 0 is never
    int derivative;          // 1 or 2: of inputs in time, in place of their values
} pb_cost;

// A rollout, for the caller's own loss. The library owns this struct, which may grow.
typedef struct {
    const pb_model *model;
    const pb_values *rows;       // as the result's
    const pb_buffer *cotangents; // zeroed room for the loss's derivative in each of those
    size_t field_count;
} pb_candidate;

// The lists come after the file's. Any other member that is not zero replaces the file's value.
typedef struct {
    size_t size;
    const pb_model *model;       // in place of the file's scene; it must outlive the result
    const pb_load_options *load; // for the file's scene
    const char *keyframe;
    long steps;
    double duration; // [s], in place of `steps`
    const pb_setting *settings;
    size_t setting_count;
    const pb_variable *variables;
    size_t variable_count;
    const pb_cost *costs;
    size_t cost_count;
    const char *observe; // more fields for the rows, with commas between

    // Is added to the costs. Called on the calling thread, with `context`. A loss that is not
    // finite makes the search back off, and false fails the job with PB_ERROR_INTERRUPTED.
    bool (*loss)(void *context, const pb_candidate *candidate, double *value);

    pb_method method;     // by default L-BFGS
    long iterations;      // the most in each stage; by default 200
    double tolerance;     // a relative gain below this ends a stage; by default 1e-6
    double learning_rate; // Adam's first step, in scales; by default 0.05
    int starts;           // by default 1
    double spread;        // of the further starts around the guess, in scales; by default 0.3
    int samples;          // perturbed rollouts that a gradient is the mean of; 1 is none
    double noise;         // of those, in scales; by default 0.05
    unsigned seed;        // is added to the file's
    pb_numbers softening; // [m] a stage with each width comes first; a width of 0 is passed over
    double lookahead;     // [s] iLQR first builds the motion in windows this long; INFINITY is none
    double clip;          // the most that a rollout's gradient may measure, in scales
    long truncate;        // [steps] gradients go back no further than the last multiple of this

    const char *resume; // an earlier output, which gives every variable its guess
    const char *output; // a file for the rows, whose name ends in .csv or .npz
    const char *report; // a file for an HTML page

    int threads; // 0 is OpenMP's default
    const pb_team *team;
    pb_watcher progress;
    void *context;
} pb_optimize_options;

// A named number before the search and after it.
typedef struct {
    const char *name;
    double before, after;
} pb_comparison;

// But for `losses`, all are those of the scene itself, with no softening and no noise. The
// library owns this struct, which may grow.
typedef struct {
    const pb_model *model; // lives as long as the result
    const char *name;
    long steps;
    double loss;
    double initial_loss; // infinite if the guess diverged

    // The start, and the inputs and parameters that the task sets or varies. As the `values` of
    // pb_rollout they give the rows again.
    const pb_values *values;
    size_t value_count;

    // As (steps + 1, *shape): those fields, the costs' and the observed.
    const pb_values *rows;
    size_t field_count;

    const pb_comparison *costs; // each cost; the caller's loss is the last, and is named "loss"
    size_t cost_count;
    const pb_comparison *constants; // each varied entry of the start and the parameters
    size_t constant_count;
    const double *start_losses; // the least that each start reached
    size_t start_count;
    const double *losses; // the initial one, then after each iteration the least in its stage
    long iterations;
    const char *const *warnings;
    size_t warning_count;

    pb_method method;
    pb_ending ending;
    long failed_rollouts; // trials that diverged
    double seconds;
} pb_optimize_result;

// `path` is the task's file, and may be NULL. Under a team only rank 0 writes files.
PB_API pb_optimize_result *pb_optimize(const char *path, const pb_optimize_options *options,
                                       pb_error *error);
PB_API void pb_optimize_free(pb_optimize_result *result);

PB_END

#endif
