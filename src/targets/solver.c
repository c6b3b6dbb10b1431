#include "src/targets/solver.h"

#include "src/base/declare.h"
#include "src/geometry/cloud_density.h"

static void declare_fields(const target_description *own, declaration *d)
{
    static const char *const ways[] = {"to_target", "from_target"};
    const pb_role role = own->is_moving ? PB_INPUT : PB_PARAMETER;
    const field_plan plans[TARGET_FIELD_COUNT] = {
        {"points", "m", role, {own->count, 3}, .start = own->points},
        {"chamfer", "m", PB_OUTPUT, {2}, .labels = ways},
        {"surface", "m", PB_OUTPUT, {1}, .labels = ways + 1},
        {"density", "1", PB_OUTPUT, {own->cell_count}, .labels = NULL}};
    d->prefix = own->origin.name;
    for (int k = 0; k < TARGET_FIELD_COUNT; k++) declare_field(d, plans[k]);
}

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    (void)substep;
    const target_list *list = description;
    declaration d = {report->memory, .model = declared};
    for (int t = 0; t < list->count; t++) declare_fields(&list->items[t], &d);
    const target_set set = {list->items, list->count, d.fields,
                            ARENA_ARRAY(d.memory, declared_field, list->count)};
    declared->data = arena_copy(d.memory, &set, sizeof set);
    return declaration_end(&d) ? PB_OK : error_no_memory(report->error);
}

static bool is_position_of(const pb_field_info *info, const char *body)
{
    const size_t length = strlen(body);
    return info->role == PB_STATE && strncmp(info->name, body, length) == 0 &&
           strcmp(info->name + length, ".pos") == 0;
}

static pb_status find_fields(void *data, const declared_field *fields, int count,
                             load_report *report)
{
    const target_set *set = data;
    for (int t = 0; t < set->count; t++) {
        const target_description *own = &set->items[t];
        int f = 0;
        while (f < count && !is_position_of(&fields[f].info, own->body)) f++;
        if (f == count)
            return report_error(report, own->origin, "target '%s': '%s' has no positions",
                                own->origin.name, own->body);
        set->positions[t] = fields[f];
    }
    return PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(target_set));
}

target_pair target_pair_at(const target_set *set, int target, const field_values *values,
                           const observed_solver *observed)
{
    const target_description *own = &set->items[target];
    const declared_field *positions = &set->positions[target];
    const int count = own->particles ? particles_out(own->particles, observed->time)
                                     : (int)positions->info.shape[0];
    return (target_pair){own,
                         {field_data(positions, &observed->values), count},
                         {target_data(set, target, TARGET_POINTS, values), own->count}};
}

gap_question target_question(const target_pair *pair, int gap, int threads)
{
    const double outlier = pair->described->outlier;
    if (gap == GAP_TO_TARGET) return (gap_question){pair->body, pair->target, 0, outlier, threads};
    return (gap_question){pair->target, pair->body,
                          gap == GAP_SURFACE ? pair->described->spacing : 0, outlier, threads};
}

// False if there is no memory.
static bool measure(const target_pair *pair, const solver_context *context, const bool *wanted,
                    double *outputs)
{
    for (int k = 0; k < GAP_COUNT; k++) {
        if (!wanted[k == GAP_SURFACE ? TARGET_SURFACE : TARGET_CHAMFER]) continue;
        cloud_gap gap = {0};
        arena_clear(context->scratch);
        if (pair->body.count &&
            !cloud_gap_measure(target_question(pair, k, context->threads), context->scratch, &gap))
            return false;
        outputs[k] = gap.value;
    }
    for (int k = 0; wanted[TARGET_DENSITY] && k < pair->described->cell_count; k++) {
        cloud_density density;
        arena_clear(context->scratch);
        if (!cloud_density_measure(pair->body, pair->target, pair->described->cells[k],
                                   context->scratch, &density))
            return false;
        outputs[GAP_COUNT + k] = density.value;
    }
    return true;
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const target_set *set = instance;
    for (int t = 0; t < set->count; t++) {
        const target_pair pair = target_pair_at(set, t, &context->values, context->observed);
        if (!measure(&pair, context, wanted + TARGET_FIELD_COUNT * t,
                     target_data(set, t, TARGET_CHAMFER, &context->values)))
            return error_no_memory(context->error);
    }
    return PB_OK;
}

const solver_type targets_solver = {
    .create = create, .instance_new = instance_new, .outputs = outputs, .find_fields = find_fields};
