// Our own scenes, and MJCF. An input's length chooses the options.
#include "tools/fuzz/fuzz.h"

void fuzz_scene(file_text input)
{
    const pb_asset scene = {"input.xml", input.bytes, input.length};
    const pb_load_options options = {sizeof options, .lenient = input.length % 2, .assets = &scene,
                                     .asset_count = 1};
    pb_error error = {0};
    exercise_model(pb_model_load("examples/scenes/input.xml", &options, &error), &error);
}
