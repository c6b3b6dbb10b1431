// What the fuzz targets share. Each gives one input to its readers, and aborts if a promise of the
// library is broken.
#ifndef TOOLS_FUZZ_FUZZ_H
#define TOOLS_FUZZ_FUZZ_H

#include <stdint.h>

#include "pullback/sim.h"
#include "src/io/asset/file.h"

// ---- The targets. An input has a zero after its last byte.

void fuzz_scene(file_text input); // MJCF too
void fuzz_urdf(file_text input);
void fuzz_task(file_text input);
void fuzz_csv(file_text input);
void fuzz_npz(file_text input);
void fuzz_mesh(file_text input);
void fuzz_snapshot(file_text input);

// ---- checks.c

void check_that(bool holds, const char *promise, const char *detail);

// Checks that a failure has its status and a message. True if there was none.
bool succeeded(pb_status status, const pb_error *error);

// Reads every field, and takes a step if that is little work. The simulation may be NULL.
void exercise_sim(const pb_model *model, pb_sim *sim);

// NULL after a failure. Its steps end early if they are slow.
pb_sim *impatient_sim(const pb_model *model);

// Reads all of a model that loading gave, which may be NULL, steps it if it is small, and frees it.
void exercise_model(pb_model *model, const pb_error *error);

// [doubles] of the state, times the substeps of one step.
double step_work(const pb_model *model);

// Reads a file as a cloud of points and as particles.
void exercise_points(const char *path);

void exercise_table(const char *path);

// ---- folder.c

// From now on the library can open no path outside the working directory.
void folder_confine(void);

void folder_write(const char *name, file_text contents);

// Several files as one input: each follows a line "#file NAME". None is written to a folder.
enum { MOST_BUNDLED_FILES = 16 };

typedef struct {
    char names[MOST_BUNDLED_FILES][64];
    file_text contents[MOST_BUNDLED_FILES];
    int count;
} file_bundle;

// Gives the file from which the readers start, the first; or NULL if there is none.
const char *bundle_split(file_text input, file_bundle *bundle);
void bundle_write(const file_bundle *bundle);
void bundle_remove(const file_bundle *bundle);

// ---- Mutators. They change an input in place, and give its new length, or 0 if they could not.

// A whole number below `count`, which is above 0.
static inline size_t draw(uint64_t *seed, size_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % count;
}

// Reads the document whose elements and attributes mutate_xml borrows.
void donors_read(const char *path);

size_t mutate_xml(char *input, size_t length, size_t room, uint64_t *seed);

// Replaces one double in an item of a snapshot.
size_t mutate_snapshot(char *input, size_t length, size_t room, uint64_t *seed);

// Replaces one number in a text by an extreme, a neighbour or a multiple.
size_t mutate_number(char *input, size_t length, size_t room, uint64_t *seed);

#endif
