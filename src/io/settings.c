#include "src/io/settings.h"

#include <math.h>

#include "src/engine/model.h"
#include "src/io/entries.h"

static pb_status apply(arena *scratch, pb_model *model, label_index *labels,
                       const setting_description *setting, pb_error *error)
{
    entry_list chosen;
    TRY(entries_select_by_index(scratch, model, labels, setting->entries, &chosen, error));
    if (setting->count != 1 && setting->count != chosen.count)
        return error_set(error, PB_ERROR_SCENE, "%.200s has %zu %s, but value has %zu numbers",
                         setting->entries, chosen.count, chosen.count == 1 ? "entry" : "entries",
                         setting->count);
    for (size_t i = 0; i < chosen.count; i++) {
        const declared_field *f = &model->fields[chosen.items[i].field];
        TRY(field_check_settable(f, error));
        double *values = field_data(f, &model->initial);
        const double value = setting->values[setting->count == 1 ? 0 : i];
        values[chosen.items[i].index] = value;
        if (!(isfinite(value) && value >= f->info.lower && value <= f->info.upper))
            TRY(field_check_bounds(f, values, error));
    }
    return PB_OK;
}

pb_status settings_apply(pb_model *model, pb_error *error)
{
    arena scratch = {0};
    label_index labels = {0};
    pb_status status = PB_OK;
    for (int i = 0; i < model->scene.setting_count && status == PB_OK; i++) {
        const setting_description *setting = &model->scene.settings[i];
        pb_error cause;
        arena_clear(&scratch);
        status = apply(&scratch, model, &labels, setting, &cause);
        if (status == PB_ERROR_MEMORY)
            status = error_no_memory(error);
        else if (status != PB_OK)
            status = report_error(&(load_report){.error = error}, setting->origin, "set: %s",
                                  cause.message);
    }
    arena_free(&scratch);
    arena_free(&labels.memory);
    return status;
}
