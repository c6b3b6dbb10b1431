// Uses of the library that try again after a call fails, and sum up all that they are given.
#ifndef TESTS_MEMORY_SCENARIOS_H
#define TESTS_MEMORY_SCENARIOS_H

#include <stdint.h>

#include "pullback/pullback.h"

#define TINY_FILES SOURCE_ROOT "/tests/memory/files/"

enum { ROW_LENGTH = 1 << 18, MOST_FILES = 64 };

typedef struct {
    const char *path;      // of a scene
    const pb_model *model; // that scene, loaded beforehand
    double *row;           // room for ROW_LENGTH numbers
    bool may_fail;
    pb_error error, first_error;
    int failures;
    bool is_abandoned;    // after a failure, so the digest says nothing
    bool has_left_drafts; // files under their temporary names
    uint64_t digest;
} attempt;

// Files go in the working folder.
typedef void scenario(attempt *a);

scenario load_scene_file, step_both_ways, copy_model, roll_batch, find_jacobians;
scenario write_snapshot, record_steps, write_replay, write_series, write_surfaces,
    measure_distances;
scenario check_gradients, optimize_by_lbfgs, optimize_by_adam, optimize_by_ilqr;
scenario identify_by_jacobians, identify_by_lbfgs, fit_clouds;

// Counts a failure. After a second one there is no going on, and the process ends.
bool has_failed(attempt *a, bool is_failure);

// For a call that makes a new object from nothing, so that a second try would show no more.
bool is_abandoned(attempt *a, const void *made);

#define PERSIST(succeeds) \
    while (has_failed(a, !(succeeds))) continue

void digest_bytes(attempt *a, const void *bytes, size_t count);
void digest_numbers(attempt *a, const double *numbers, size_t count);

typedef struct {
    uint64_t digests[MOST_FILES]; // of each one's path and contents
    int count;
} file_list;

// Empties the working folder, and notes drafts in it. The second adds its files to the digest.
file_list remove_files(attempt *a);
void digest_files(attempt *a);

#endif
