// A simulation of bodies that conduct heat, with its fields by name.
#ifndef TESTS_HEAT_BENCH_H
#define TESTS_HEAT_BENCH_H

#include "src/engine/model.h"
#include "src/heat/system.h"
#include "tests/engine/run.h"

typedef struct {
    pb_model *model;
    pb_sim *sim;
    const heat_mesh *mesh; // of the first body
    int node_count;
    arena memory;
} bench;

// Each kind of element, on the unit cube of its dimension.
typedef struct {
    int dimension, order;
    const char *format; // the end of the body's start tag, and its mesh; it takes three counts
} cube_mesh;

enum { CUBE_COUNT = 6 };
extern const cube_mesh CUBES[CUBE_COUNT];

typedef struct {
    char text[200];
} cube_text;

cube_text cube_with(const cube_mesh *cube, int cells);

// The format gives what follows `<heat name="b" `, up to the end tag.
bench *bench_open_divided(double timestep, int substeps, const char *format, ...) PRINTF_LIKE(3);
#define bench_open(timestep, ...) bench_open_divided(timestep, 1, __VA_ARGS__)
void bench_close(bench *b);

static inline size_t field_length(const pb_model *model, pb_field field)
{
    return pb_model_field_info(model, field)->length;
}

// A copy that lasts as long as the bench.
double *bench_get(bench *b, const char *name);
void bench_set(bench *b, const char *name, const double *values);
void bench_step(bench *b, int steps);

#endif
