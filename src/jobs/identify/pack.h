// Several fields end to end in one vector, and the tangent space of such a vector.
#ifndef JOBS_IDENTIFY_PACK_H
#define JOBS_IDENTIFY_PACK_H

#include "pullback/rollout.h"
#include "src/io/entries.h"
#include "src/math/quat.h"

typedef struct {
    pb_field field;
    const pb_field_info *info;
    size_t offset;
} packed_field;

typedef struct {
    packed_field *items;
    size_t count, length;
} field_pack;

// An entry's place in the vector. Its field is added if it is new; check the arena afterwards.
size_t pack_place(arena *memory, field_pack *pack, field_entry entry);

// NULL if the field is not in the pack.
const packed_field *pack_find(const field_pack *pack, pb_field field);

pb_status pack_get(const field_pack *pack, pb_sim *sim, double *vector, pb_error *error);
pb_status pack_set(const field_pack *pack, pb_sim *sim, const double *vector, pb_error *error);

// A pb_values for each field, pointing into the vector. NULL if there is no memory.
pb_values *pack_values(arena *memory, const field_pack *pack, const double *vector);

// The first index of the quaternion that an entry is part of, or -1.
long quaternion_around(field_entry entry);

// A quaternion has three tangent coordinates: q moves to q exp(r). For a rigid scene's states this
// is the tangent state of pb_step_jacobians.
typedef struct {
    size_t length, size; // of the vector, and of its tangent
    size_t *coordinates; // by entry; a quaternion's first has the first of its three
    bool *is_turn;       // by entry: a quaternion starts here
} chart;

// Check the arena afterwards.
chart chart_new(arena *memory, const field_pack *pack);

void chart_add(const chart *space, const double *from, const double *displacement, double *moved);
void chart_subtract(const chart *space, const double *to, const double *from, double *displacement);

// From a gradient in the entries at a point to that in the tangent coordinates.
void chart_gradient(const chart *space, const double *at, const double *by_entry, double *tangent);

// The rotation vector r with to = from exp(r).
static inline vec3 turn_between(const double *to, const double *from)
{
    return quat_log(quat_multiply(quat_conjugate(wide_load(from)), wide_load(to)));
}

// The cotangent of q's four entries, given that of its tangent coordinates.
static inline quat turn_cotangent(const double *q, vec3 turn_bar)
{
    const quat value = wide_load(q);
    return quat_multiply(value, quat_make(0, turn_bar)) * (2 / wide_sum(value * value));
}

#endif
