// Fields: named stretches of four buffers of doubles, one buffer for each role.
#ifndef BASE_FIELD_H
#define BASE_FIELD_H

#include "pullback/model.h"
#include "src/base/arena.h"

enum { ROLE_COUNT = 4 };

typedef struct {
    pb_field_info info;
    size_t offset; // in its role's buffer
} declared_field;

// The buffers, by role. The same struct holds their cotangents.
typedef struct {
    double *of[ROLE_COUNT];
} field_values;

static inline double *field_data(const declared_field *f, const field_values *values)
{
    return values->of[f->info.role] + f->offset;
}

// As memcpy, but an empty array may be NULL.
static inline void numbers_copy(double *to, const double *from, size_t count)
{
    if (count) memcpy(to, from, count * sizeof *to);
}

// Zeroed buffers; check the arena afterwards.
field_values field_values_new(const size_t lengths[ROLE_COUNT], arena *memory);

// A field with one axis and no bounds.
pb_field_info field_vector(const char *name, pb_role role, const char *unit, size_t length,
                           const char *const *labels);

// Marks the four entries from `index` on as a quaternion. Check the arena afterwards.
void field_mark_quaternion(declared_field *f, size_t index, arena *memory);

// "0", "1" and so on. NULL if there is no memory.
const char *const *numbered_labels(int count, arena *memory);

// An entry's name for messages, such as "body_pos[thigh][2]".
typedef struct {
    char text[256];
} entry_name;

entry_name field_entry_name(const declared_field *f, size_t index);

// Checks that the caller's array is there and has the field's length.
pb_status field_check_length(const declared_field *f, const double *values, size_t length,
                             pb_error *error);

// An output can be neither set nor differentiated by.
pb_status field_check_settable(const declared_field *f, pb_error *error);

// The index of the first entry that is infinite or not a number, or `count` if there is none.
size_t first_not_finite(const double *values, size_t count);

// Check one field's worth of numbers: that they are finite, and also within the bounds.
pb_status field_check_finite(const declared_field *f, const double *values, pb_error *error);
pb_status field_check_bounds(const declared_field *f, const double *values, pb_error *error);

#endif
