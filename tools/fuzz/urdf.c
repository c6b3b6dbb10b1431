// Robots. An input's length chooses the options.
#include "tools/fuzz/fuzz.h"

void fuzz_urdf(file_text input)
{
    const pb_asset robot = {"input.urdf", input.bytes, input.length};
    const pb_load_options options = {sizeof options,
                                     .lenient = input.length % 2,
                                     .floating = input.length % 3 == 0,
                                     .package_path = "examples/scenes",
                                     .assets = &robot,
                                     .asset_count = 1};
    pb_error error = {0};
    exercise_model(pb_model_load("examples/scenes/gripper/urdf/input.urdf", &options, &error),
                   &error);
}
