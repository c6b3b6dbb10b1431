#include "src/coupling/bonds.h"

static int set_of(const coupler_frame *frame, const point_set *points)
{
    int set = 0;
    while (frame->sets[set].points != points) set++;
    return set;
}

// Writes each bond at its own place.
static void list_bonds(const coupler_frame *frame, point_contact *listed)
{
    for (const bond_group *group = frame->bonds.last; group; group = group->earlier) {
        const int set = set_of(frame, group->points);
        for (int k = 0; k < group->count; k++)
            listed[group->first + k] = (point_contact){.set = (uint8_t)set,
                                                       .point = group->items[k].point,
                                                       .obstacle = group->first + k,
                                                       .bond = &group->items[k]};
    }
}

// A counting sort by set and point, which keeps the order of each point's contacts and bonds.
static bool merge(const coupler_frame *frame, point_contacts added, const solver_context *context,
                  point_contacts *list)
{
    if (!added.count) return true;
    int firsts[MATTER_COUNT + 1] = {0};
    for (int s = 0; s < frame->set_count; s++)
        firsts[s + 1] = firsts[s] + frame->sets[s].points->count;
    int *places = ARENA_ZEROED(context->scratch, int, firsts[frame->set_count] + 1);
    point_contact *merged = ARENA_ARRAY(context->frame, point_contact, list->count + added.count);
    if (!places || !merged) return false;
    const point_contacts both[] = {*list, added};
    for (int part = 0; part < 2; part++)
        for (int k = 0; k < both[part].count; k++)
            places[firsts[both[part].items[k].set] + both[part].items[k].point + 1]++;
    for (int i = 0; i < firsts[frame->set_count]; i++) places[i + 1] += places[i];
    for (int part = 0; part < 2; part++)
        for (int k = 0; k < both[part].count; k++) {
            const point_contact *c = &both[part].items[k];
            merged[places[firsts[c->set] + c->point]++] = *c;
        }
    *list = (point_contacts){merged, list->count + added.count};
    return true;
}

bool bonds_merge(const coupler_model *model, const solver_context *context, coupler_frame *frame)
{
    const int count = frame->bonds.count;
    const arena_mark mark = arena_position(context->scratch);
    point_contacts yielding = {ARENA_ARRAY(context->scratch, point_contact, count), 0};
    point_contacts prescribed = {ARENA_ARRAY(context->scratch, point_contact, count), 0};
    if (context->scratch->failed) return false;
    list_bonds(frame, yielding.items);
    for (int k = 0; k < count; k++) {
        const point_contact c = yielding.items[k];
        point_contacts *list = carrier_yields(model, c.bond->carrier) ? &yielding : &prescribed;
        list->items[list->count++] = c;
    }
    if (!merge(frame, prescribed, context, &frame->prescribed) ||
        !merge(frame, yielding, context, &frame->yielding))
        return false;
    arena_rewind(context->scratch, mark);
    return true;
}
