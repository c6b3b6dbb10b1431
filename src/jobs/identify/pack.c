#include "src/jobs/identify/pack.h"

const packed_field *pack_find(const field_pack *pack, pb_field field)
{
    for (size_t i = 0; i < pack->count; i++)
        if (pack->items[i].field == field) return &pack->items[i];
    return NULL;
}

size_t pack_place(arena *memory, field_pack *pack, field_entry entry)
{
    const packed_field *known = pack_find(pack, entry.field);
    if (known) return known->offset + entry.index;
    packed_field *items = arena_extend(memory, pack->items, pack->count, sizeof *items);
    if (!items) return 0;
    const size_t offset = pack->length;
    items[pack->count] = (packed_field){entry.field, entry.info, offset};
    *pack = (field_pack){items, pack->count + 1, offset + entry.info->length};
    return offset + entry.index;
}

pb_status pack_get(const field_pack *pack, pb_sim *sim, double *vector, pb_error *error)
{
    for (size_t i = 0; i < pack->count; i++) {
        const packed_field *f = &pack->items[i];
        TRY(pb_get(sim, f->field, vector + f->offset, f->info->length, error));
    }
    return PB_OK;
}

pb_status pack_set(const field_pack *pack, pb_sim *sim, const double *vector, pb_error *error)
{
    for (size_t i = 0; i < pack->count; i++) {
        const packed_field *f = &pack->items[i];
        TRY(pb_set(sim, f->field, vector + f->offset, f->info->length, error));
    }
    return PB_OK;
}

pb_values *pack_values(arena *memory, const field_pack *pack, const double *vector)
{
    pb_values *values = ARENA_ARRAY(memory, pb_values, pack->count);
    for (size_t i = 0; values && i < pack->count; i++) {
        const packed_field *f = &pack->items[i];
        values[i] = (pb_values){f->field, vector + f->offset, f->info->length};
    }
    return values;
}

long quaternion_around(field_entry entry)
{
    for (size_t i = 0; i < entry.info->quaternion_count; i++) {
        const size_t first = entry.info->quaternions[i];
        if (entry.index >= first && entry.index < first + 4) return (long)first;
    }
    return -1;
}

chart chart_new(arena *memory, const field_pack *pack)
{
    chart space = {pack->length, 0, ARENA_ZEROED(memory, size_t, pack->length),
                   ARENA_ZEROED(memory, bool, pack->length)};
    if (!space.coordinates || !space.is_turn) return space;
    for (size_t i = 0; i < pack->count; i++)
        for (size_t k = 0; k < pack->items[i].info->quaternion_count; k++)
            space.is_turn[pack->items[i].offset + pack->items[i].info->quaternions[k]] = true;
    for (size_t i = 0; i < space.length; i += space.is_turn[i] ? 4 : 1) {
        space.coordinates[i] = space.size;
        space.size += space.is_turn[i] ? 3 : 1;
    }
    return space;
}

void chart_add(const chart *space, const double *from, const double *displacement, double *moved)
{
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        const double *change = displacement + space->coordinates[i];
        if (space->is_turn[i])
            wide_store(moved + i, quat_normalize(quat_multiply(wide_load(from + i),
                                                               quat_exp(vec3_load(change)))));
        else
            moved[i] = from[i] + *change;
    }
}

void chart_subtract(const chart *space, const double *to, const double *from, double *displacement)
{
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        double *change = displacement + space->coordinates[i];
        if (space->is_turn[i])
            vec3_store(change, turn_between(to + i, from + i));
        else
            *change = to[i] - from[i];
    }
}

void chart_gradient(const chart *space, const double *at, const double *by_entry, double *tangent)
{
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        double *own = tangent + space->coordinates[i];
        if (space->is_turn[i])
            vec3_store(own, quat_vector(quat_multiply(quat_conjugate(wide_load(at + i)),
                                                      wide_load(by_entry + i))) /
                                2);
        else
            *own = by_entry[i];
    }
}
