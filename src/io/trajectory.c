#include "src/io/trajectory.h"

#include <stdio.h>

static bool is_number_of(const pb_field_info *info, size_t row)
{
    char number[24];
    (void)snprintf(number, sizeof number, "%zu", row);
    return strcmp(info->labels[row], number) == 0;
}

// A row of particles or elements is a tensor at most.
static bool is_grid(const pb_field_info *info)
{
    return info->rank > 1 && info->length > 9 * info->shape[0];
}

size_t bulk_item_width(const pb_field_info *info)
{
    if (!is_grid(info)) return info->length / info->shape[0];
    const size_t last = info->shape[info->rank - 1];
    return info->rank > 2 && last <= 3 ? last : 1;
}

bool field_is_bulk(const pb_field_info *info)
{
    return info->rank > 0 && (is_grid(info) ? info->length : info->shape[0]) > MOST_LISTED_ROWS &&
           strchr(info->name, '.') && is_number_of(info, 0) &&
           is_number_of(info, info->shape[0] - 1);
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

bool field_belongs_to(const pb_field_info *info, const char *entity)
{
    const char *dot = strrchr(info->name, '.');
    return dot && (size_t)(dot - info->name) == strlen(entity) &&
           strncmp(info->name, entity, strlen(entity)) == 0;
}
