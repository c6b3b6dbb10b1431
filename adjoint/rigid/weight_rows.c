#include "adjoint/rigid/weight_rows.h"

#include "adjoint/rigid/weights.h"
#include "src/math/cholesky.h"

enum { KINDS = 5 };

typedef struct {
    double *of[KINDS];
    int counts[KINDS];
} weight_kinds;

static weight_kinds kinds_of(const rigid_model *model, const inverse_weights *weights)
{
    const int bodies = model->body_count, tendons = model->scene->tendon_count;
    return (weight_kinds){
        {weights->bodies, weights->turns, weights->dofs, weights->tendons, weights->tendon_lengths},
        {bodies, bodies, model->dof_count, tendons, tendons}};
}

// The view's first field starts its buffer.
static double *buffer_of(const rigid_parameters *view)
{
    return view->gravity;
}

weight_rows weight_rows_new(const rigid_model *model, arena *memory)
{
    size_t count = 0, width = 0;
    for (int kind = 0; kind < KINDS; kind++)
        count += (size_t)kinds_of(model, &(inverse_weights){0}).counts[kind];
    for (int k = 0; k < WEIGHT_FIELD_COUNT; k++)
        width += model->fields[weight_fields[k]].info.length;
    return (weight_rows){ARENA_ZEROED(memory, double *, count), ARENA_ZEROED(memory, bool, count),
                         ARENA_ZEROED(memory, double, width), count, width};
}

// Returns whether that changed the row.
static bool copy_fields(const rigid_model *model, const double *buffer, double *row)
{
    bool has_changed = false;
    for (int k = 0; k < WEIGHT_FIELD_COUNT; k++) {
        const declared_field *f = &model->fields[weight_fields[k]];
        for (size_t i = 0; i < f->info.length; i++, row++) {
            has_changed |= *row != buffer[f->offset + i];
            *row = buffer[f->offset + i];
        }
    }
    return has_changed;
}

void weight_rows_check(weight_rows *kept, const rigid_system *system)
{
    if (copy_fields(system->model, buffer_of(&system->parameters), kept->parameters))
        memset(kept->is_current, 0, sizeof(bool) * kept->count);
}

static bool compute_row(const rigid_system *system, int kind, int index, arena *scratch,
                        double *row)
{
    const rigid_model *model = system->model;
    arena_clear(scratch);
    double *gradient = ARENA_ZEROED(scratch, double, model->parameter_count);
    if (!gradient) return false;
    const rigid_system_bar unit = rigid_system_bar_new(model, gradient, scratch);
    if (scratch->failed) return false;
    kinds_of(model, &unit.weights).of[kind][index] = 1;
    if (!rigid_system_prepare_adjoint(system, &unit, gradient, scratch)) return false;
    (void)copy_fields(model, gradient, row);
    return true;
}

static void add_row(const rigid_model *model, const bool *wanted, double scale, const double *row,
                    double *buffer)
{
    for (int k = 0; k < WEIGHT_FIELD_COUNT; k++) {
        const declared_field *f = &model->fields[weight_fields[k]];
        if (wanted[weight_fields[k]])
            dense_accumulate(buffer + f->offset, scale, row, f->info.length);
        row += f->info.length;
    }
}

bool weight_rows_apply(weight_rows *kept, const rigid_system *system, const bool *wanted,
                       arena *memory, arena *scratch, rigid_system_bar *bar)
{
    if (!bar->wanted.weights) return true;
    const weight_kinds weights_bar = kinds_of(system->model, &bar->weights);
    for (int kind = 0, at = 0; kind < KINDS; kind++)
        for (int i = 0; i < weights_bar.counts[kind]; i++, at++) {
            if (weights_bar.of[kind][i] == 0) continue;
            if (!kept->rows[at]) kept->rows[at] = ARENA_ZEROED(memory, double, kept->width);
            if (!kept->is_current[at] &&
                !(kept->rows[at] && compute_row(system, kind, i, scratch, kept->rows[at])))
                return false;
            kept->is_current[at] = true;
            add_row(system->model, wanted, weights_bar.of[kind][i], kept->rows[at],
                    buffer_of(&bar->parameters));
        }
    bar->wanted.weights = false;
    return true;
}
