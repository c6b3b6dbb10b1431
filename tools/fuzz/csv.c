// Tables in text, as logs, as values for a scene and as points.
#include "tools/fuzz/fuzz.h"

void fuzz_csv(file_text input)
{
    folder_write("input.csv", input);
    exercise_table("input.csv");
    exercise_points("input.csv");
}
