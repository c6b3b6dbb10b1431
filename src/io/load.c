#include "src/io/load.h"

#include "src/base/memory.h"
#include "src/engine/create.h"
#include "src/engine/model.h"
#include "src/io/extensions/catalogue.h"
#include "src/io/read.h"
#include "src/io/scenery/drawn_mesh.h"
#include "src/io/settings.h"
#include "src/io/signal_sources.h"

static pb_status check_overrides(const pb_override *overrides, size_t count, pb_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!overrides || !overrides[i].name || !overrides[i].value)
            return error_set(error, PB_ERROR_ARGUMENT, "override %zu has no name or no value", i);
    return PB_OK;
}

static pb_status check_arguments(const char *path, const pb_load_options *options, pb_error *error)
{
    if (!path) return error_set(error, PB_ERROR_ARGUMENT, "the scene's path is NULL");
    if (options->extension_count)
        TRY(check_handle(options->extensions, "list of extensions", error));
    const pb_asset *assets = options->assets;
    for (size_t i = 0; i < options->asset_count; i++)
        if (!assets || !assets[i].name || !*assets[i].name ||
            (!assets[i].bytes && assets[i].length))
            return error_set(error, PB_ERROR_ARGUMENT, "asset %zu has no name or no bytes", i);
    return check_overrides(options->overrides, options->override_count, error);
}

pb_model *model_from_sources(arena *memory, model_sources *sources, pb_error *error)
{
    pb_model *model = NULL;
    if (sources) {
        load_report report = {memory, error, sources->options.lenient, .sources = sources};
        scene_description scene;
        if (scene_read(sources->path, &sources->options, &report, &scene) == PB_OK)
            model = model_create(&scene, find_signal_sources, &report);
        sources->is_closed = true;
    }
    // A file that seems to be missing may be an answer that could not be kept.
    if (!model && memory->failed) (void)error_no_memory(error);
    arena_free(memory);
    if (!model) return NULL;
    pb_status status =
        model->sources->options.extension_count ? check_field_names(model, error) : PB_OK;
    if (status == PB_OK)
        status = drawn_meshes_list(model) ? settings_apply(model, error) : error_no_memory(error);
    if (status == PB_OK) return model;
    pb_model_free(model);
    return NULL;
}

pb_model *pb_model_load(const char *path, const pb_load_options *options, pb_error *error)
{
    pb_load_options given;
    if (options_read(&given, sizeof given, options, error) != PB_OK ||
        check_arguments(path, &given, error) != PB_OK)
        return NULL;
    arena memory = {0};
    pb_model *model = model_from_sources(&memory, sources_new(&memory, path, &given), error);
    if (!model && error && error->status == PB_ERROR_MEMORY) (void)memory_refusal(path, error);
    return model;
}

pb_model *pb_model_reload(const pb_model *model, const pb_override *overrides, size_t count,
                          pb_error *error)
{
    if (check_handle(model, "model", error) != PB_OK ||
        check_overrides(overrides, count, error) != PB_OK)
        return NULL;
    arena memory = {0};
    model_sources *sources = sources_copy(&memory, model->sources);
    if (sources && !sources_add_overrides(sources, &memory, overrides, count)) sources = NULL;
    return model_from_sources(&memory, sources, error);
}
