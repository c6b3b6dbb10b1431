#include "src/coupling/quartets.h"

#include "src/math/inlining.h"

// What the quartets of a run share.
typedef struct {
    wide_vec3 spin, velocity; // of the carrier
    double friction, restitution;
} run_surface;

// The terms of law.h. The weight is 0 where a point does not approach.
typedef struct {
    wide_vec3 surface, slip, direction;
    wide weight, push, share;
} quartet_terms;

static bool is_quartet(point_contacts list, int k, const point_contact *first)
{
    if (k + WIDE_LANES > list.count) return false;
    const point_contact *c = list.items + k, *end = c + WIDE_LANES;
    if ((k > 0 && is_same_point(c - 1, c)) ||
        (k + WIDE_LANES < list.count && is_same_point(end - 1, end)))
        return false;
    for (; c < end; c++)
        if (c->obstacle != first->obstacle || c->set != first->set || c->side || c->bounces ||
            c->bond)
            return false;
    return true;
}

// contact_weight
INLINED wide nearness_of(wide gaps, double width)
{
    const wide s = 1 - gaps / width, fall = s * s * s * (10 + s * (6 * s - 15));
    return wide_select(gaps <= 0, wide_splat(1), wide_select(gaps >= width, wide_splat(0), fall));
}

contact_run quartets_gather(const coupler_frame *frame, point_contacts list, int k, double substep,
                            quartet *room)
{
    contact_run run = {{list.items + k, 0}, room};
    const point_contact *first = run.contacts.items;
    if (!is_quartet(list, k, first)) return run;
    const point_set *points = frame->sets[first->set].points;
    const vec3 *x = (const vec3 *)points->positions, *v = (const vec3 *)points->results;
    const obstacle *target = &frame->obstacles[first->obstacle];
    const vec3 center = frame->carriers[target->carrier].center;
    const double *m = points->masses, softness = target->softness, rate = 1 / substep;
    quartet *q = room;
    do {
        point_contact *c = run.contacts.items + run.contacts.count;
        const int i[WIDE_LANES] = {c[0].point, c[1].point, c[2].point, c[3].point};
        q->arm = wide_vec3_from(wide_vec3_of(x[i[0]], x[i[1]], x[i[2]], x[i[3]]), center);
        q->normal = wide_vec3_of(c[0].normal, c[1].normal, c[2].normal, c[3].normal);
        q->before = wide_vec3_of(v[i[0]], v[i[1]], v[i[2]], v[i[3]]);
        q->rate = (wide){m[i[0]], m[i[1]], m[i[2]], m[i[3]]} * rate;
        q->nearness = nearness_of((wide){c[0].gap, c[1].gap, c[2].gap, c[3].gap}, softness);
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            q->points[lane] = i[lane];
            c[lane].before = v[i[lane]];
        }
        q++;
        run.contacts.count += WIDE_LANES;
    } while (is_quartet(list, k + run.contacts.count, first));
    return run;
}

static const quartet *run_end(contact_run run)
{
    return run.quartets + run.contacts.count / WIDE_LANES;
}

static run_surface surface_of_run(const coupler_frame *frame, contact_run run)
{
    const obstacle *target = &frame->obstacles[run.contacts.items->obstacle];
    const spatial motion = frame->carriers[target->carrier].motion;
    return (run_surface){wide_vec3_splat(motion.angular), wide_vec3_splat(motion.linear),
                         target->friction, target->restitution};
}

// a x b + c
INLINED wide_vec3 cross_add(wide_vec3 a, wide_vec3 b, wide_vec3 c)
{
    return (wide_vec3){wide_multiply_add(a.y, b.z, wide_multiply_add(-a.z, b.y, c.x)),
                       wide_multiply_add(a.z, b.x, wide_multiply_add(-a.x, b.z, c.y)),
                       wide_multiply_add(a.x, b.y, wide_multiply_add(-a.y, b.x, c.z))};
}

INLINED quartet_terms terms_of(const run_surface *s, const quartet *q)
{
    const wide zero = wide_splat(0);
    quartet_terms t;
    t.surface = cross_add(s->spin, q->arm, s->velocity);
    const wide_vec3 u = {q->before.x - t.surface.x, q->before.y - t.surface.y,
                         q->before.z - t.surface.z};
    const wide approach = -wide_vec3_dot(u, q->normal);
    t.weight = wide_select(approach > 0, q->nearness, zero);
    t.slip = wide_vec3_scale_add(approach, q->normal, u);
    t.push = (1 + s->restitution) * approach;
    const wide grip = s->friction * t.push, square = wide_vec3_dot(t.slip, t.slip);
    const wide_mask slides = square > grip * grip;
    const wide inverse = wide_select(slides, 1 / wide_root(square), zero);
    t.direction = wide_vec3_scale(inverse, t.slip);
    t.share = wide_select(slides, inverse * grip, wide_splat(s->friction > 0));
    return t;
}

// The sums of forces at `arm`, and of their torques.
typedef struct {
    wide_vec3 torque, force;
} wide_load_sum;

INLINED void add_forces(wide_load_sum *sum, wide_vec3 arm, wide_vec3 force)
{
    sum->force = wide_vec3_add(sum->force, force);
    sum->torque = cross_add(arm, force, sum->torque);
}

static void add_total(spatial *to, const wide_load_sum *sum)
{
    *to = spatial_add(*to, (spatial){wide_vec3_sum(sum->torque), wide_vec3_sum(sum->force)});
}

void quartets_try(const coupler_frame *frame, contact_run run, spatial *sizes)
{
    const run_surface s = surface_of_run(frame, run);
    wide_load_sum load = {0}, size = {0};
    for (quartet *q = run.quartets; q < run_end(run); q++) {
        const quartet_terms t = terms_of(&s, q);
        const wide_vec3 change = wide_vec3_scale_add(t.weight * t.push, q->normal,
                                                     wide_vec3_scale(-t.weight * t.share, t.slip));
        q->change = change;
        add_forces(&load, q->arm, wide_vec3_scale(-q->rate, change));
        if (!sizes) continue;
        const wide_vec3 reach = wide_vec3_absolute(q->arm);
        const wide_vec3 stop =
            wide_vec3_scale(q->nearness * q->rate, wide_vec3_add(wide_vec3_absolute(q->before),
                                                                 wide_vec3_absolute(t.surface)));
        size.force = wide_vec3_add(size.force, stop);
        size.torque = wide_vec3_scale_add(reach.x + reach.y + reach.z, stop, size.torque);
    }
    const int owner = contact_carrier(frame, run.contacts.items);
    add_total(&frame->carriers[owner].load, &load);
    if (sizes) add_total(&sizes[frame->links.of_carriers[owner]], &size);
}

void quartets_keep(const coupler_frame *frame, contact_run run)
{
    vec3 *results = (vec3 *)frame->sets[run.contacts.items->set].points->results;
    for (const quartet *q = run.quartets; q < run_end(run); q++) {
        wide changes[WIDE_LANES] = {q->change.x, q->change.y, q->change.z};
        wide_transpose(changes);
        for (int lane = 0; lane < WIDE_LANES; lane++) results[q->points[lane]] += changes[lane];
    }
}

// Minus contact_slope, times the rate: rate B (share (1 - t t^T) + by_normal n^T).
INLINED void find_slopes(const run_surface *s, const quartet *q, wide_vec3 columns[3])
{
    const quartet_terms terms = terms_of(s, q);
    const wide scale = q->rate * terms.weight, across = scale * terms.share;
    const wide bounce = scale * (1 + s->restitution);
    const wide_vec3 t = terms.direction, n = q->normal, by_slip = wide_vec3_scale(-across, t);
    const wide_vec3 by_normal =
        wide_vec3_scale_add(bounce - across, n, wide_vec3_scale(-s->friction * bounce, t));
    columns[0] = wide_vec3_scale_add(n.x, by_normal, wide_vec3_scale(t.x, by_slip));
    columns[1] = wide_vec3_scale_add(n.y, by_normal, wide_vec3_scale(t.y, by_slip));
    columns[2] = wide_vec3_scale_add(n.z, by_normal, wide_vec3_scale(t.z, by_slip));
    columns[0].x += across;
    columns[1].y += across;
    columns[2].z += across;
}

void quartets_add_slopes(const coupler_frame *frame, contact_run run, spatial *columns)
{
    const run_surface s = surface_of_run(frame, run);
    wide_load_sum sums[LOAD_LENGTH] = {0};
    for (const quartet *q = run.quartets; q < run_end(run); q++) {
        wide_vec3 slopes[3];
        find_slopes(&s, q, slopes);
        const wide arm[3] = {q->arm.x, q->arm.y, q->arm.z};
        UNROLLED_UP_TO(3)
        for (int axis = 0; axis < 3; axis++) { // a turn about it moves the surface by axis x arm
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            add_forces(&sums[axis], q->arm, slopes[axis]);
            add_forces(&sums[3 + axis], q->arm,
                       wide_vec3_scale_add(arm[next], slopes[last],
                                           wide_vec3_scale(-arm[last], slopes[next])));
        }
    }
    const link_blocks *blocks = &frame->links.matrix.blocks;
    const int link = frame->links.of_carriers[contact_carrier(frame, run.contacts.items)];
    for (int j = 0; j < LOAD_LENGTH; j++)
        add_total(&columns[block_place(blocks, block_column(blocks, link, j), link)], &sums[j]);
}
