#include "src/engine/create.h"
#include "src/io/read.h"

static pb_status check_arguments(const char *path, const pb_load_options *options, pb_error *error)
{
    if (!path) return error_set(error, PB_ERROR_ARGUMENT, "the scene's path is NULL");
    for (size_t i = 0; i < options->override_count; i++)
        if (!options->overrides || !options->overrides[i].name || !options->overrides[i].value)
            return error_set(error, PB_ERROR_ARGUMENT, "override %zu has no name or no value", i);
    return PB_OK;
}

pb_model *pb_model_load(const char *path, const pb_load_options *options, pb_error *error)
{
    pb_load_options given;
    if (options_read(&given, sizeof given, options, error) != PB_OK ||
        check_arguments(path, &given, error) != PB_OK)
        return NULL;
    arena memory = {0};
    load_report report = {.memory = &memory, .error = error, .lenient = given.lenient};
    scene_description scene;
    pb_model *model = NULL;
    if (scene_read(path, &given, &report, &scene) == PB_OK) model = model_create(&scene, &report);
    arena_free(&memory);
    return model;
}
