// Fits parameters to measured trials, and says how well the data fix them.
//
// Texts that are called `entries` name entries of fields: "body_mass", "dof_damping[*_knee]",
// "geom_friction[floor][0]", or several of those with commas between.
#ifndef PULLBACK_IDENTIFY_H
#define PULLBACK_IDENTIFY_H

#include "pullback/distance.h"
#include "pullback/job.h"
#include "pullback/rollout.h"

PB_BEGIN

// One trial: a CSV or NPZ file, or columns in memory.
typedef struct {
    const char *path;             // with `columns`, only its name in messages
    const char *const *names;     // of the columns
    const double *const *columns; // NaN is an empty cell
    size_t column_count, row_count;
} pb_log;

// One measured cloud: a file of points, or else points in memory. With neither it is missing.
typedef struct {
    const char *path;
    pb_points points; // those that are not finite are left out
} pb_cloud;

// Clouds of one body in one trial, one for each row of its log. Of the series for one field, the
// first goes with the first of `data` and then `holdout`, and so on. With no `data`, each is a
// trial whose clouds come at the `rate`.
typedef struct {
    const char *field;      // the particles, such as "dough.pos"
    const char *pattern;    // files, such as "scans/frame_*.ply", in the order of their numbers
    const pb_cloud *clouds; // in place of that
    size_t cloud_count;
} pb_cloud_series;

// Gives entries, or "time", from a log's columns: {"qpos[elbow]", "(b - a) * pi / 180"}. Several
// entries take as many formulas, with commas between.
typedef struct {
    const char *entries, *formula;
} pb_mapping;

typedef struct {
    const char *entries;
    double lower, upper; // infinite for none
} pb_bounds;

// What is known beforehand, as a normal distribution.
typedef struct {
    const char *entries;
    double mean; // NaN is the start value
    double deviation;
    bool relative; // the deviation is a fraction of the mean
} pb_prior;

typedef struct {
    const char *entries;
    double weight; // 1 / the noise's standard deviation; 0 leaves the channel out
} pb_weight;

// What a trial's first state is.
typedef enum {
    PB_START_FITTED = 0,
    PB_START_MEASURED = 1, // the log's first row, and the scene's start where that has no column
    PB_START_SCENE = 2
} pb_trial_start;

typedef enum { PB_LOSS_SQUARED = 0, PB_LOSS_HUBER = 1, PB_LOSS_CAUCHY = 2 } pb_residual_loss;

typedef struct {
    size_t size;
    const pb_log *data; // the trials to fit
    size_t data_count;
    const pb_log *holdout; // trials that only score the fit
    size_t holdout_count;
    const pb_cloud_series *clouds;
    size_t cloud_count;
    pb_distance_kind distance; // from the particles to each cloud

    const char *const *fit; // entries of parameters, each an unknown of its own
    size_t fit_count;
    const char *const *tie; // each text's entries share one unknown
    size_t tie_count;
    const char *const *log_scale; // unknowns that move by factors, as masses and moduli do
    size_t log_scale_count;
    const pb_bounds *bounds;
    size_t bounds_count;
    const pb_prior *priors;
    size_t prior_count;

    const pb_mapping *mappings; // other columns are entries by their own names
    size_t mapping_count;
    const char *const *ignore; // columns; `*` and `?` match several
    size_t ignore_count;
    const pb_weight *weights; // other channels' noise is estimated from their residuals
    size_t weight_count;
    double rate; // [Hz] of the rows of logs that have no time

    const char *keyframe;    // the scene's start; NULL is the file's
    const pb_values *values; // in place of the file's: parameters, a state's start, held inputs
    size_t value_count;

    double segment;    // [s] for multiple shooting; 0 chooses, and INFINITY is whole trials
    double continuity; // the weight of a gap between segments, in measurements; 0 is 1
    pb_trial_start start;
    pb_residual_loss loss;
    pb_method method; // by default LM for rigid scenes with up to 1000 unknowns, else L-BFGS
    long iterations;  // 0 is 200, or 2000 for L-BFGS
    int threads;      // 0 is OpenMP's default

    const char *report; // an HTML file to write, or NULL
    pb_watcher progress;
    void *context;
    const pb_team *team; // shares out the trials; only rank 0 writes the report
} pb_identify_options;

// The result owns the structs below, which may grow.

typedef struct {
    const char *name, *unit;
    double value, initial;
    double error; // standard; infinite if the data cannot fix it, and NaN if it was not computed
    double lower, upper;
    bool on_bound;
    bool no_effect;
} pb_estimate;

// A change of several unknowns together that leaves the simulated channels as they are.
typedef struct {
    const double *direction; // by estimate, each in its own unit
    bool scaling;            // it multiplies them by one factor, so only their ratios are known
    const char *text;        // the same in words
} pb_combination;

// A measured entry, or the four of an orientation. The errors are root mean squares, of angles
// [rad] for an orientation, and NaN where there is no measurement.
typedef struct {
    const char *name, *unit;
    size_t column, width; // in a trial's rows
    double noise;         // the standard deviation by which it was weighted
    double initial_error; // over the fitted trials' segments, before the fit
    double error;         // the same after it
    double holdout_error; // over the held-out trials' segments
    double open_loop_error, holdout_open_loop_error; // over whole trials, from their first states
} pb_channel;

typedef struct {
    const char *name;
    bool holdout;
    size_t row_count, segment_count;
    const double *times;                     // [s] from the first row
    const double *measured;                  // by row, and then by the channels' columns
    const double *simulated, *open_loop;     // likewise: segment by segment, and in one rollout
    const double *errors, *open_loop_errors; // by channel
    const pb_values *start;                  // its first state
    size_t start_count;
} pb_trial;

typedef struct {
    const pb_estimate *const *estimates;
    size_t estimate_count;

    // Square, by estimate, or NULL with the errors. Where some estimates are not fixed, their
    // correlations are NaN, and the covariance holds for those functions of them that are.
    const double *correlations, *covariance;
    const pb_combination *const *combinations;
    size_t combination_count;

    const pb_values *values; // whole fields, for pb_set, pb_rollout or pb_model_save
    size_t value_count;

    const pb_channel *const *channels;
    size_t channel_count, row_width;
    const pb_trial *const *trials; // the fitted ones, and then those held out
    size_t trial_count;

    // The mean square of the residuals, each over its channel's spread or times its given weight.
    const double *losses; // at the start, and after each iteration
    long iterations;
    pb_ending ending;

    const char *const *notes; // the findings, in plain words
    size_t note_count;
    const char *const *warnings; // about the logs and the options
    size_t warning_count;
} pb_identify_result;

// The result points into the model, which must outlive it.
PB_API pb_identify_result *pb_identify(const pb_model *model, const pb_identify_options *options,
                                       pb_error *error);
PB_API void pb_identify_free(pb_identify_result *result);

PB_END

#endif
