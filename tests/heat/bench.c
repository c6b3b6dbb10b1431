#include "tests/heat/bench.h"

#include <stdio.h>
#include <stdlib.h>

#define LINE "><line fromto='0 0 0 1 0 0' counts='%d'/>"
#define SQUARE(cells) "><rectangle size='.5 .5' pos='.5 .5 0' counts='%d %d' cells='" cells "'/>"

const cube_mesh CUBES[CUBE_COUNT] = {
    {1, 1, LINE},
    {1, 2, "basis='quadratic'" LINE},
    {2, 1, SQUARE("triangles")},
    {2, 1, SQUARE("quadrilaterals")},
    {2, 2, "basis='quadratic'" SQUARE("quadrilaterals")},
    {3, 1, "><shape type='box' size='.5 .5 .5' pos='.5 .5 .5' counts='%d %d %d'/>"}};

cube_text cube_with(const cube_mesh *cube, int cells)
{
    cube_text made;
    (void)snprintf(made.text, sizeof made.text, cube->format, cells, cells, cells);
    return made;
}

bench *bench_open_divided(double timestep, int substeps, const char *format, ...)
{
    char body[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    bench *b = calloc(1, sizeof *b);
    require(b, "out of memory");
    b->model =
        load_scene(arena_format(&b->memory,
                                "<pullback version='1'><option timestep='%.17g' substeps='%d'/>"
                                "<heat name='b' %s</heat></pullback>",
                                timestep, substeps, body),
                   "tolerance=1e-14");
    b->sim = pb_sim_new(b->model, &(pb_sim_options){sizeof(pb_sim_options), .threads = 1}, NULL);
    require(b->sim, "no simulation");
    b->mesh = &b->model->scene.heat.bodies->mesh;
    b->node_count = b->mesh->linear.vertex_count;
    return b;
}

void bench_close(bench *b)
{
    pb_sim_free(b->sim);
    pb_model_free(b->model);
    arena_free(&b->memory);
    free(b);
}

double *bench_get(bench *b, const char *name)
{
    const pb_field field = field_of(b->model, name);
    double *values = ARENA_ARRAY(&b->memory, double, field_length(b->model, field));
    require(values, "out of memory");
    assert_ok(pb_get(b->sim, field, values, field_length(b->model, field), &error));
    return values;
}

void bench_set(bench *b, const char *name, const double *values)
{
    const pb_field field = field_of(b->model, name);
    assert_ok(pb_set(b->sim, field, values, field_length(b->model, field), &error));
}

void bench_step(bench *b, int steps)
{
    for (int k = 0; k < steps; k++) assert_ok(pb_step(b->sim, &error));
}
