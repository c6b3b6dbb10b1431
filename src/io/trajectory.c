#include "src/io/trajectory.h"

char *trajectory_entry_name(arena *memory, const pb_field_info *info, size_t index)
{
    if (info->rank == 0) return arena_format(memory, "%s", info->name);
    size_t stride = info->length / info->shape[0];
    char *name = arena_format(memory, "%s[%s]", info->name, info->labels[index / stride]);
    for (int axis = 1; axis < info->rank && name; axis++) {
        index %= stride;
        stride /= info->shape[axis];
        name = arena_format(memory, "%s[%zu]", name, index / stride);
    }
    return name;
}
