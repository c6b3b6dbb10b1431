#include "src/base/declare.h"

#include <math.h>

const char *const AXIS_LABELS[3] = {"x", "y", "z"};

const char *const *labels_of_numbers(const int *numbers, int count, arena *memory)
{
    const char **labels = ARENA_ARRAY(memory, const char *, count);
    for (int i = 0; labels && i < count; i++) labels[i] = arena_format(memory, "%d", numbers[i]);
    return labels;
}

static const char *const *numbers_up_to(declaration *d, size_t count)
{
    if (count > d->number_count) {
        d->numbers = numbered_labels((int)count, d->memory);
        d->number_count = count;
    }
    return d->numbers;
}

size_t declare_field(declaration *d, field_plan plan)
{
    const bool is_free = plan.lower == plan.upper;
    declared_field f = {
        .info = {.name = arena_format(d->memory, "%s.%s", d->prefix, plan.name),
                 .role = plan.role,
                 .length = 1,
                 .unit = plan.unit,
                 .lower = is_free ? -INFINITY : plan.lower,
                 .upper = is_free ? INFINITY : plan.upper,
                 .labels = plan.labels ? plan.labels : numbers_up_to(d, plan.shape[0])},
        .offset = d->model->lengths[plan.role]};
    for (int axis = 0; axis < 4 && plan.shape[axis]; axis++)
        f.info.length *= f.info.shape[f.info.rank++] = plan.shape[axis];
    d->model->lengths[plan.role] += f.info.length;

    const size_t count = (size_t)d->model->field_count;
    if (d->memory->failed) return f.offset;
    d->fields = arena_extend(d->memory, d->fields, count, sizeof *d->fields);
    d->starts = arena_extend(d->memory, d->starts, count, sizeof *d->starts);
    if (!d->fields || !d->starts) return f.offset;
    d->fields[count] = f;
    d->starts[d->model->field_count++] = plan.start;
    return f.offset;
}

size_t declare_hidden_state(declaration *d, size_t length)
{
    d->model->lengths[PB_STATE] += length;
    return d->model->lengths[PB_STATE] - length;
}

size_t declare_property(declaration *d, const property_info *info, const char *const *entity,
                        const double *start, int count)
{
    const bool is_vector = info->width > 1;
    field_plan plan = {
        info->name,  info->unit,  PB_PARAMETER, {info->width}, is_vector ? AXIS_LABELS : entity,
        info->lower, info->upper, start};
    if (count) {
        plan.shape[0] = count;
        plan.shape[1] = is_vector ? info->width : 0;
        plan.labels = NULL;
    }
    return declare_field(d, plan);
}

bool declaration_end(declaration *d)
{
    solver_model *model = d->model;
    model->fields = d->fields;
    model->initial = field_values_new(model->lengths, d->memory);
    if (d->memory->failed) return false;
    for (int i = 0; i < model->field_count; i++)
        if (d->starts[i])
            numbers_copy(field_data(&d->fields[i], &model->initial), d->starts[i],
                         d->fields[i].info.length);
    return true;
}
