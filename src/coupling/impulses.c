#include "src/coupling/impulses.h"

static vec3 *result_of(const coupler_frame *frame, const point_contact *c)
{
    return (vec3 *)frame->sets[c->set].points->results + c->point;
}

bool impulses_gather(const coupler_frame *frame, point_contacts list, double substep,
                     arena *scratch, contact_runs *runs)
{
    const int most = list.count / WIDE_LANES;
    quartet *room = ARENA_ARRAY(scratch, quartet, most);
    *runs = (contact_runs){ARENA_ARRAY(scratch, contact_run, 2 * most + 1), 0};
    if (scratch->failed) return false;
    for (int k = 0; k < list.count;) {
        const contact_run run = quartets_gather(frame, list, k, substep, room);
        if (run.contacts.count) {
            runs->items[runs->count++] = run;
            room += run.contacts.count / WIDE_LANES;
            k += run.contacts.count;
            continue;
        }
        if (k == 0 || runs->items[runs->count - 1].quartets)
            runs->items[runs->count++] = (contact_run){run.contacts, NULL};
        runs->items[runs->count - 1].contacts.count++;
        k++;
    }
    return true;
}

// Each passes its change on through the point's result.
static void apply_singly(const coupler_frame *frame, point_contacts list, double substep,
                         spatial *sizes)
{
    for (int k = 0; k < list.count; k++) {
        point_contact *c = &list.items[k];
        const contact_view view = contact_view_of(frame, c, substep);
        c->before = *result_of(frame, c);
        const vec3 change = view_change(&view, c->before - view.surface);
        *result_of(frame, c) += c->bond ? change - c->bond->given : change;
        spatial *load = &frame->carriers[view.carrier].load;
        *load = spatial_add(*load, spatial_force_at(view.arm, -view.rate * change, VEC3_ZERO));
        if (!sizes) continue;
        const vec3 offset = c->bond ? wide_absolute(c->bond->offset) : VEC3_ZERO;
        const vec3 size = view.law.weight * view.rate *
                          (wide_absolute(c->before) + wide_absolute(view.surface) + offset);
        spatial *sum = &sizes[frame->links.of_carriers[view.carrier]];
        *sum = spatial_add(*sum, (spatial){wide_sum(wide_absolute(view.arm)) * size, size});
    }
}

void impulses_try(const coupler_frame *frame, contact_runs runs, double substep, spatial *sizes)
{
    for (const contact_run *run = runs.items; run < runs.items + runs.count; run++)
        if (run->quartets)
            quartets_try(frame, *run, sizes);
        else
            apply_singly(frame, run->contacts, substep, sizes);
}

void impulses_undo(const coupler_frame *frame, contact_runs runs)
{
    for (const contact_run *run = runs.items; run < runs.items + runs.count; run++)
        for (int k = run->quartets ? -1 : run->contacts.count - 1; k >= 0; k--)
            *result_of(frame, &run->contacts.items[k]) = run->contacts.items[k].before;
}

void impulses_keep(const coupler_frame *frame, contact_runs runs)
{
    for (const contact_run *run = runs.items; run < runs.items + runs.count; run++)
        if (run->quartets) quartets_keep(frame, *run);
}

bool impulses_apply(const coupler_frame *frame, point_contacts list, double substep, arena *scratch)
{
    if (!list.count) return true;
    const arena_mark mark = arena_position(scratch);
    contact_runs runs;
    if (!impulses_gather(frame, list, substep, scratch, &runs)) return false;
    impulses_try(frame, runs, substep, NULL);
    impulses_keep(frame, runs);
    arena_rewind(scratch, mark);
    return true;
}

// `slope` is minus the derivative of the force at `to` by the surface's velocity at `from`.
static void add_block(const link_set *links, const contact_view *from, const contact_view *to,
                      mat3 slope, spatial *columns)
{
    const mat3 turning = mat3_multiply(slope, mat3_cross(-from->arm));
    const vec3 forces[LOAD_LENGTH] = {slope.x, slope.y, slope.z, turning.x, turning.y, turning.z};
    const link_blocks *blocks = &links->matrix.blocks;
    const int moved = links->of_carriers[from->carrier], loaded = links->of_carriers[to->carrier];
    spatial *entry = columns + block_place(blocks, block_column(blocks, moved, 0), loaded);
    for (int k = 0; k < LOAD_LENGTH; k++, entry += blocks->of[moved].count)
        *entry = spatial_add(*entry, spatial_force_at(to->arm, forces[k], VEC3_ZERO));
}

static bool view_slope(const contact_view *view, vec3 u, mat3 *slope)
{
    if (!view->bond) return contact_slope(&view->law, u, slope);
    *slope = mat3_scale(-1, bond_slope(view->bond, view->bond->offset - u));
    return true;
}

// One surface's velocity changes the point's, and so what the point's later contacts do.
static void add_slopes_singly(const coupler_frame *frame, point_contacts list, double substep,
                              spatial *columns)
{
    const point_contact *end = list.items + list.count;
    for (const point_contact *c = list.items; c < end; c++) {
        const contact_view from = contact_view_of(frame, c, substep);
        mat3 slope;
        if (!view_slope(&from, c->before - from.surface, &slope)) continue;
        mat3 moved = mat3_scale(-1, slope); // the point's velocity, by the surface's
        if (from.recall > 0)
            moved =
                mat3_add(moved, mat3_outer(from.recall * mat3_apply(slope, c->normal), c->normal));
        add_block(&frame->links, &from, &from, mat3_scale(from.rate, moved), columns);
        for (const point_contact *later = c + 1; later < end && is_same_point(c, later); later++) {
            const contact_view to = contact_view_of(frame, later, substep);
            if (!view_slope(&to, later->before - to.surface, &slope)) continue;
            const mat3 change = mat3_multiply(slope, moved);
            add_block(&frame->links, &from, &to, mat3_scale(to.rate, change), columns);
            moved = mat3_add(moved, change);
        }
    }
}

void impulses_add_slopes(const coupler_frame *frame, contact_runs runs, double substep,
                         spatial *columns)
{
    for (const contact_run *run = runs.items; run < runs.items + runs.count; run++)
        if (run->quartets)
            quartets_add_slopes(frame, *run, columns);
        else
            add_slopes_singly(frame, run->contacts, substep, columns);
}

// Points that stick are an inertia, which is summed over each run of contacts with one link.
void impulses_add_drag(const coupler_frame *frame, double substep, double share, spatial *columns)
{
    const point_contact *end = frame->yielding.items + frame->yielding.count;
    const link_blocks *blocks = &frame->links.matrix.blocks;
    for (const point_contact *c = frame->yielding.items; c < end;) {
        const int owner = contact_carrier(frame, c);
        double sum = 0;
        vec3 moment = VEC3_ZERO;
        mat3 turning = {0};
        for (; c < end && contact_carrier(frame, c) == owner; c++) {
            const contact_view view = contact_view_of(frame, c, substep);
            const double rate = share * view.law.weight * view.rate;
            sum += rate;
            moment += rate * view.arm;
            turning = mat3_scale_add(rate, mat3_point_inertia(view.arm), turning);
        }
        const int link = frame->links.of_carriers[owner], count = blocks->of[link].count;
        spatial *entry = columns + block_place(blocks, block_column(blocks, link, 0), link);
        for (int axis = 0; axis < 3; axis++, entry += count) {
            const vec3 unit = vec3_unit(axis), lever = vec3_cross(moment, unit);
            spatial_accumulate(entry, 1, (spatial){lever, sum * unit});
            spatial_accumulate(entry + 3 * count, 1, (spatial){mat3_apply(turning, unit), -lever});
        }
    }
}

void impulses_drag(const coupler_frame *frame, double substep, const spatial *changes)
{
    for (int k = 0; k < frame->yielding.count; k++) {
        const point_contact *c = &frame->yielding.items[k];
        const contact_view view = contact_view_of(frame, c, substep);
        const spatial change = changes[frame->links.of_carriers[view.carrier]];
        *result_of(frame, c) += view.law.weight * spatial_velocity_at(change, view.arm);
    }
}
