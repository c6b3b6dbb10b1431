#include "src/sensors/pad/model.h"

#include "src/base/declare.h"
#include "src/sensors/pad/layout.h"

#define LEAST_THICKNESS 1e-9 // [m]

const property_info pad_properties[PAD_PROPERTY_COUNT] = {
    {"dilate_scale", "1", 1, 0, INFINITY, .usual = {1}},
    {"shear_scale", "1", 1, 0, INFINITY, .usual = {1}},
    {"lambda_d", "1/m^2", 1, 0, INFINITY, .usual = {700}},
    {"lambda_s", "1/m^2", 1, 0, INFINITY, .usual = {300}},
    {"normal_exponent", "1", 1, 1, INFINITY, .usual = {2}},
    {"compressibility", "1", 1, 0, 1, .usual = {1}},
    {"thickness", "m", 1, LEAST_THICKNESS, INFINITY, .usual = {0}}};

static void declare_pad(declaration *d, pad_model *pad)
{
    static const char *const names[PAD_OUTPUT_COUNT] = {"displacement", "depth", "markers"};
    const pad_description *written = pad->description;
    const bool is_grid = written->counts[0] > 0;
    d->prefix = written->origin.name;
    pad->field = next_field(d);
    for (int k = 0; k < PAD_OUTPUT_COUNT; k++) {
        field_plan plan = {
            names[k], "m", PB_OUTPUT,
            .shape = {is_grid ? written->counts[0] : pad->marker_count, written->counts[1]}};
        plan.shape[is_grid ? 2 : 1] = k == PAD_DEPTH ? 0 : 3;
        pad->outputs[k] = declare_field(d, plan);
    }
    for (int k = 0; k < (pad->layer ? PAD_PROPERTY_COUNT : PAD_THICKNESS); k++)
        pad->properties[k] = declare_property(d, &pad_properties[k], &written->origin.name,
                                              &written->properties[k], 0);
    if (pad->sample_count == 0) return;
    pad->anchors =
        declare_field(d, (field_plan){"anchor", "m", PB_STATE, .shape = {pad->sample_count, 3}});
    pad->holds = declare_hidden_state(d, (size_t)pad->sample_count);
}

pb_status pad_set_create(const void *description, const void *rigid, double timestep,
                         load_report *report, solver_model *model)
{
    (void)timestep;
    const pad_list *list = description;
    if (list->count == 0) return PB_OK;
    arena *memory = report->memory;
    pad_set *set = ARENA_ARRAY(memory, pad_set, 1);
    pad_model *items = ARENA_ARRAY(memory, pad_model, list->count);
    if (memory->failed) return error_no_memory(report->error);
    *set = (pad_set){items, list->count};
    *model = (solver_model){.data = set};
    declaration d = {memory, .model = model};
    const layer_table *layer = NULL;
    for (int i = 0; i < list->count; i++) {
        const pad_description *written = &list->items[i];
        const bool has_layer = written->properties[PAD_THICKNESS] > 0;
        if (has_layer && !layer && !(layer = layer_table_new(memory)))
            return error_no_memory(report->error);
        items[i] = (pad_model){written, .layer = has_layer ? layer : NULL};
        TRY(pad_lay_out(&items[i], rigid, report));
        if (written->counts[0] && !fourier_grid_make(written->counts, memory, &items[i].grid))
            return error_no_memory(report->error);
        declare_pad(&d, &items[i]);
    }
    return declaration_end(&d) ? PB_OK : error_no_memory(report->error);
}
