// What the formats of a stored trajectory share. It has rows: a time [s], and some fields' values.
#ifndef IO_TRAJECTORY_H
#define IO_TRAJECTORY_H

#include "pullback/model.h"
#include "src/base/arena.h"

// Every stored format holds its version under this name.
#define FORMAT_KEY "pullback_format"
enum { TRAJECTORY_FORMAT = 1 };

// A row's values are those of these fields, one field after another.
typedef struct {
    const pb_field_info *const *fields;
    size_t field_count;
} trajectory_layout;

// The name of the entry with a row-major index: "qpos[knee]", "xpos[trunk][2]". NULL if there is
// no memory.
char *trajectory_entry_name(arena *memory, const pb_field_info *info, size_t index);

// Whether a field's first axis is long and only numbered, as that of particles is, or it is a large
// grid. What is meant to be read sums such a field up, and lists neither its labels nor its
// entries.
enum { MOST_LISTED_ROWS = 64 };
bool field_is_bulk(const pb_field_info *info);

// The numbers that each particle, element or cell of a bulk field has.
size_t bulk_item_width(const pb_field_info *info);

// Whether the field is ENTITY.FIELD of this entity.
bool field_belongs_to(const pb_field_info *info, const char *entity);

#endif
