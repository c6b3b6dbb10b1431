// A least-squares problem by multiple shooting. Each trial is cut into segments, and each segment
// starts from a state of its own. The cost is
//   sum rho(|residual / noise|^2) / 2 + sum |w gap|^2 / 2 + sum ((value - mean) / deviation)^2 / 2
// over the measurements, the gaps from one segment's end to the next one's start, and the priors.
#ifndef JOBS_IDENTIFY_FIT_H
#define JOBS_IDENTIFY_FIT_H

#include <stdatomic.h>

#include "pullback/identify.h"
#include "src/base/field.h"
#include "src/jobs/identify/pack.h"
#include "src/jobs/team.h"

// The search moves a coordinate: the value, or its logarithm.
typedef struct {
    const char *name;
    entry_list entries;
    size_t *places; // of the entries, in the fit's `parameters`
    double start, lower, upper;
    double typical; // a size for the value, even where it is zero
    double prior_mean, prior_weight;
    bool is_log;
    bool is_turn; // it and the next three are a quaternion
} unknown;

// A body's principal moments, none of which may exceed the sum of the others.
typedef struct {
    long unknowns[3]; // -1 for a moment that is not fitted
    double held[3];   // the value of such a one
} triangle;

typedef struct {
    const char *name;
    field_entry entry; // the first of a quaternion's
    bool is_turn;
    size_t place;  // in the fit's `observed`
    size_t column; // in a row of measurements
    double spread; // of the measurements
    double noise;
    bool is_given;

    // A cloud's channel is the distance from a whole field of particles, and is measured as 0.
    bool is_cloud;
    double point_count; // the mean of its clouds': it counts as so many measurements
    double spacing;     // [m] of the particles
    long released;      // the place of their count in `observed`, or -1 if all are out
} channel;

// One candidate for a trial's motion.
typedef struct {
    double *starts, *ends; // by segment
    double *simulated;     // as the measurements
} attempt;

typedef struct segment segment;

typedef struct {
    const char *name;
    size_t row_count;
    const double *times; // [s] from the first row
    double *measured;    // NaN where nothing was
    pb_points *clouds;   // by row and column, or NULL if there are none
    long *row_steps;     // the first step that is not before the row
    double *row_lags;    // how far the row lies from there toward the step before, from 0 to 1
    long steps;
    size_t *input_places, input_count; // in the fit's `inputs`
    double *inputs;                    // by step, the last included
    segment *segments;
    size_t segment_count;
    double *state_ranges, *gap_weights; // by tangent coordinate
    attempt now, next;
    double *guessed_starts;
    double *before, *open_loop; // as the measurements: by the start values, and in one rollout
} trial;

struct segment {
    trial *owner;
    size_t index;
    long first_step, end_step;
    size_t first_row, end_row;
    bool is_fixed; // its start is not fitted
    double *whole; // a whole state, for the parts that are no field
};

typedef struct {
    pb_sim *sim;
    pb_tape *tape; // during L-BFGS
    arena memory;  // of one segment or trial
    double *observed, *earlier, *inputs;
    double **slopes;         // of the clouds' distances, by row and column, while there is a tape
    const double *handed_on; // from an item's task to its turn in the order
    pb_status status;        // of the first item that failed, with the message
    size_t failed_item;
    pb_error error;
} worker;

typedef struct {
    const char **items;
    size_t count;
} sentences;

// What the fit and the scoring of held-out trials share.
typedef struct {
    arena memory;
    const pb_model *model;
    pb_identify_options options;
    pb_error *error;
    team group;
    worker *workers;
    int worker_count;
    int scene_threads; // of each worker's simulation
    sentences notes, warnings;

    pb_progress progress;
    double start_time; // [s]
    atomic_bool wants_stop;
    bool is_finishing; // what is left runs even after a request to stop

    // `observed` starts with the `states`, which are those of rigid bodies. Where the scene has
    // others too, a trial is one segment, and those start as the scene has them.
    // The vectors hold the scene's own values.
    bool has_other_states;
    field_pack states, observed, inputs, parameters;
    chart space;
    double *scene_inputs, *scene_parameters, *scene_whole;

    channel *channels;
    size_t channel_count, row_width;
    entry_map channel_numbers; // while the channels are being found
} setting;

typedef struct {
    setting *job;
    unknown *unknowns;
    size_t unknown_count;
    entry_map unknown_numbers;
    triangle *triangles;
    size_t triangle_count;
    double *values, *next_values; // of the unknowns
    double *parameters;           // the fitted fields, as the workers last got them

    trial *trials;
    size_t trial_count;
    segment *segments; // of all trials, in order
    size_t segment_count;
    bool estimates_noise;

    double *losses;
    long iterations;
    pb_ending ending;
    const char *obstacle; // why trials failed in the search's last round, or NULL
} fit;

// Check the job's arena afterwards.
#define SAY(job, list, ...) \
    sentences_add(&(job)->memory, &(job)->list, arena_format(&(job)->memory, __VA_ARGS__))

static inline void sentences_add(arena *memory, sentences *list, const char *sentence)
{
    const char **items = arena_extend(memory, list->items, list->count, sizeof *items);
    if (!items || !sentence) return;
    items[list->count] = sentence;
    *list = (sentences){items, list->count + 1};
}

static inline pb_status check_memory(const setting *job)
{
    return job->memory.failed ? error_no_memory(job->error) : PB_OK;
}

static inline double *new_numbers(setting *job, size_t count)
{
    return ARENA_ZEROED(&job->memory, double, count);
}

// entries_select, with the option's purpose before a failure's message.
static inline pb_status select_for(setting *job, const char *purpose, const char *names,
                                   entry_list *chosen)
{
    const pb_status status = entries_select(&job->memory, job->model, names, chosen, job->error);
    if (status != PB_OK) error_prefix(job->error, "%s '%.200s': ", purpose, names ? names : "");
    return status;
}

static inline size_t channel_width(const channel *c)
{
    return c->is_turn ? 4 : 1;
}

static inline size_t channel_height(const channel *c)
{
    return c->is_turn ? 3 : 1;
}

static inline const char *channel_unit(const setting *job, const channel *c)
{
    if (c->is_cloud && job->options.distance == PB_DISTANCE_DENSITY) return "1";
    return c->is_turn ? "rad" : c->entry.info->unit;
}

// How many measured numbers each of its rows counts as.
static inline double channel_mass(const channel *c)
{
    return c->is_cloud ? c->point_count : (double)channel_height(c);
}

static inline bool is_last_segment(const segment *part)
{
    return part->index + 1 == part->owner->segment_count;
}

#endif
