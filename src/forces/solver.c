#include "src/forces/solver.h"

static declared_field declare(const origin *owner, const force_quantity *quantity,
                              size_t lengths[ROLE_COUNT], arena *memory)
{
    static const char *const axes[] = {"x", "y", "z"};
    const pb_role role = quantity->is_input ? PB_INPUT : PB_PARAMETER;
    const size_t length = (size_t)quantity->length;
    lengths[role] += length;
    return (declared_field){{.name = arena_format(memory, "%s.%s", owner->name, quantity->name),
                             .role = role,
                             .rank = 1,
                             .shape = {length},
                             .length = length,
                             .unit = quantity->unit,
                             .lower = quantity->lower,
                             .upper = quantity->has_upper ? quantity->upper : INFINITY,
                             .labels = length == 3 ? axes : &owner->name},
                            lengths[role] - length};
}

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *model)
{
    (void)substep;
    const force_list *list = description;
    arena *memory = report->memory;
    int count = 0;
    for (int f = 0; f < list->count; f++) count += list->items[f].quantity_count;
    force_set *set = ARENA_ARRAY(memory, force_set, 1);
    force_field *fields = ARENA_ARRAY(memory, force_field, list->count);
    declared_field *declared = ARENA_ARRAY(memory, declared_field, count);
    if (memory->failed) return error_no_memory(report->error);
    *set = (force_set){.fields = fields, .count = list->count};
    *model = (solver_model){.data = set, .fields = declared, .field_count = count};

    for (int f = 0; f < list->count; f++) {
        const force_description *written = &list->items[f];
        const force_kind *kind = force_kind_of(written->type, written->extension, memory);
        if (!kind) return error_no_memory(report->error);
        fields[f] = (force_field){
            written, kind, kind->draw ? kind->draw(written->seed, memory) : written->extension,
            declared, set->value_count};
        set->value_count += kind->value_count;
        set->matters |= written->matters;
        for (int q = 0; q < written->quantity_count; q++)
            *declared++ =
                declare(&written->origin, &written->quantities[q], model->lengths, memory);
    }
    model->initial = field_values_new(model->lengths, memory);
    if (memory->failed) return error_no_memory(report->error);
    for (const force_field *field = fields; field < fields + list->count; field++)
        for (int q = 0; q < field->written->quantity_count; q++)
            numbers_copy(field_data(&field->declared[q], &model->initial),
                         field->written->quantities[q].initial, field->declared[q].info.length);
    return PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(force_set));
}

const solver_type forces_solver = {.create = create, .instance_new = instance_new};
