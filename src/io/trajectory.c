#include "src/io/trajectory.h"

#include <stdio.h>

static bool is_number_of(const pb_field_info *info, size_t row)
{
    char number[24];
    (void)snprintf(number, sizeof number, "%zu", row);
    return strcmp(info->labels[row], number) == 0;
}

bool field_is_bulk(const pb_field_info *info)
{
    return info->rank > 0 && info->shape[0] > MOST_LISTED_ROWS && strchr(info->name, '.') &&
           is_number_of(info, 0) && is_number_of(info, info->shape[0] - 1);
}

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
