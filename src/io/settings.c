#include "src/io/settings.h"

#include "src/engine/model.h"
#include "src/io/entries.h"

static pb_status apply(arena *scratch, pb_model *model, const setting_description *setting,
                       pb_error *error)
{
    entry_list chosen;
    TRY(entries_select(scratch, model, setting->entries, &chosen, error));
    if (setting->count != 1 && setting->count != chosen.count)
        return error_set(error, PB_ERROR_SCENE, "%.200s has %zu %s, but value has %zu numbers",
                         setting->entries, chosen.count, chosen.count == 1 ? "entry" : "entries",
                         setting->count);
    for (size_t i = 0; i < chosen.count; i++) {
        const declared_field *f = &model->fields[chosen.items[i].field];
        TRY(field_check_settable(f, error));
        double *values = field_data(f, &model->initial);
        values[chosen.items[i].index] = setting->values[setting->count == 1 ? 0 : i];
        const bool ends_field = i + 1 == chosen.count || chosen.items[i + 1].info != &f->info;
        if (ends_field) TRY(field_check_bounds(f, values, error));
    }
    return PB_OK;
}

pb_status settings_apply(pb_model *model, pb_error *error)
{
    for (int i = 0; i < model->scene.setting_count; i++) {
        const setting_description *setting = &model->scene.settings[i];
        arena scratch = {0};
        pb_error cause;
        const pb_status status = apply(&scratch, model, setting, &cause);
        arena_free(&scratch);
        if (status == PB_ERROR_MEMORY) return error_no_memory(error);
        if (status != PB_OK)
            return report_error(&(load_report){.error = error}, setting->origin, "set: %s",
                                cause.message);
    }
    return PB_OK;
}
