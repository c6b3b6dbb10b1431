#include "src/coupling/impulses.h"

#include "src/coupling/quartets.h"

static vec3 *result_of(const coupler_frame *frame, const point_contact *c)
{
    return (vec3 *)frame->sets[c->set].points->results + c->point;
}

void impulses_apply(const coupler_frame *frame, point_contacts list, double substep, spatial *sizes)
{
    for (int k = 0; k < list.count; k++) {
        if (may_be_quartet(list, k)) k += quartets_apply(frame, list, k, substep, sizes);
        if (k == list.count) break;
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

void impulses_undo(const coupler_frame *frame, point_contacts list)
{
    for (int k = list.count - 1; k >= 0; k--)
        *result_of(frame, &list.items[k]) = list.items[k].before;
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
void impulses_add_slopes(const coupler_frame *frame, double substep, spatial *columns)
{
    const point_contact *end = frame->yielding.items + frame->yielding.count;
    for (const point_contact *c = frame->yielding.items; c < end; c++) {
        const int k = (int)(c - frame->yielding.items);
        if (may_be_quartet(frame->yielding, k))
            c += quartets_add_slopes(frame, k, substep, columns);
        if (c == end) break;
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
