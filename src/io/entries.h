// Choosing entries of fields by name, as flags, tasks, logs and scenes do.
//
//   body_mass                 every entry
//   body_ipos[trunk]          those of one label; `*` and `?` match several labels
//   qpos[ball]                the labels "ball.x", "ball.y" and so on
//   qpos[0:3]                 by index, where no label matches; the end is left out
//   xpos[hand][2]             further axes take an index, a range or `*`
//   qpos[hip],qvel[hip]       several, in that order
#ifndef IO_ENTRIES_H
#define IO_ENTRIES_H

#include "pullback/model.h"
#include "src/base/arena.h"

typedef struct {
    pb_field field;
    const pb_field_info *info;
    size_t index; // row-major
} field_entry;

typedef struct {
    field_entry *items;
    size_t count;
} entry_list;

// Fails with PB_ERROR_ARGUMENT unless each name chooses an entry or more. The caller adds the
// place.
pb_status entries_select(arena *memory, const pb_model *model, const char *names,
                         entry_list *chosen, pb_error *error);

// The rows of fields by their labels, for a caller that chooses very often. A zeroed index is
// empty, and grows as fields are named.
typedef struct {
    arena memory;
    struct field_labels *of_field;
} label_index;

pb_status entries_select_by_index(arena *memory, const pb_model *model, label_index *index,
                                  const char *names, entry_list *chosen, pb_error *error);

// A number for some of a model's entries, found in constant time. A zeroed map is empty.
typedef struct {
    size_t **of_field; // by field and entry: one more than the number, or 0
} entry_map;

// Check the arena afterwards.
void entry_map_set(entry_map *map, arena *memory, const pb_model *model, field_entry entry,
                   size_t number);

// -1 if the entry has none.
static inline long entry_map_get(const entry_map *map, field_entry entry)
{
    if (!map->of_field || !map->of_field[entry.field]) return -1;
    return (long)map->of_field[entry.field][entry.index] - 1;
}

// Whether the list has the four entries of one of a field's quaternions, in order, from `at` on.
bool entries_have_quaternion(entry_list list, size_t at);

#endif
