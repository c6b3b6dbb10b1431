#include "src/forces/solver.h"

#include "src/base/declare.h"

static void declare_quantities(const force_description *written, declaration *d)
{
    d->prefix = written->origin.name;
    for (int q = 0; q < written->quantity_count; q++) {
        const force_quantity *own = &written->quantities[q];
        declare_field(
            d, (field_plan){own->name, own->unit, own->is_input ? PB_INPUT : PB_PARAMETER,
                            .shape = {own->length},
                            .labels = own->length == 3 ? AXIS_LABELS : &written->origin.name,
                            .lower = own->lower, .upper = own->has_upper ? own->upper : INFINITY,
                            .start = own->initial});
    }
}

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *model)
{
    (void)substep;
    const force_list *list = description;
    arena *memory = report->memory;
    force_set *set = ARENA_ARRAY(memory, force_set, 1);
    force_field *fields = ARENA_ARRAY(memory, force_field, list->count);
    declaration d = {memory, .model = model};
    for (int f = 0; f < list->count; f++) declare_quantities(&list->items[f], &d);
    if (!declaration_end(&d)) return error_no_memory(report->error);
    *set = (force_set){.fields = fields, .count = list->count};
    model->data = set;

    for (int f = 0, first = 0; f < list->count; first += list->items[f++].quantity_count) {
        const force_description *written = &list->items[f];
        const force_kind *kind = force_kind_of(written->type, written->extension, memory);
        if (!kind) return error_no_memory(report->error);
        fields[f] = (force_field){
            written, kind, kind->draw ? kind->draw(written->seed, memory) : written->extension,
            model->fields + first, set->value_count};
        set->value_count += kind->value_count;
        set->matters |= written->matters;
    }
    return memory->failed ? error_no_memory(report->error) : PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(force_set));
}

const solver_type forces_solver = {.create = create, .instance_new = instance_new};
