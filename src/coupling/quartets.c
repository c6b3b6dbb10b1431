#include "src/coupling/quartets.h"

#include "src/math/inlining.h"
#include "src/math/wide_vec3.h"

// What the quartets of a run share.
typedef struct {
    const vec3 *positions;
    const double *masses;
    vec3 center;
    spatial motion;
    double friction, restitution, softness, inverse_substep;
} quartet_run;

// The view of impulses.h and the terms of law.h. The weight is 0 where a point does not approach.
typedef struct {
    wide_vec3 arm, surface, normal, slip, direction;
    wide rate, nearness, weight, push, share;
} quartet;

static quartet_run run_of(const coupler_frame *frame, const point_contact *first, double substep)
{
    const point_set *points = frame->sets[first->set].points;
    const obstacle *target = &frame->obstacles[first->obstacle];
    const carrier *owner = &frame->carriers[target->carrier];
    return (quartet_run){(const vec3 *)points->positions,
                         points->masses,
                         owner->center,
                         owner->motion,
                         target->friction,
                         target->restitution,
                         target->softness,
                         1 / substep};
}

static inline bool is_quartet(point_contacts list, int k, const point_contact *first)
{
    if (k + WIDE_LANES > list.count) return false;
    bool differs = false;
    for (const point_contact *c = list.items + k; c < list.items + k + WIDE_LANES; c++)
        differs |= (c->set != first->set) | (c->obstacle != first->obstacle) | (c->side != 0) |
                   c->bounces | (c->bond != NULL);
    return !differs;
}

INLINED wide_vec3 gather_at_points(const vec3 *vectors, const point_contact *c)
{
    return wide_vec3_of(vectors[c[0].point], vectors[c[1].point], vectors[c[2].point],
                        vectors[c[3].point]);
}

// contact_weight
INLINED wide nearness_of(wide gaps, double width)
{
    const wide s = 1 - gaps / width, fall = s * s * s * (10 + s * (6 * s - 15));
    return wide_select(gaps <= 0, wide_splat(1), wide_select(gaps >= width, wide_splat(0), fall));
}

INLINED quartet quartet_at(const quartet_run *run, const point_contact *c, wide_vec3 before)
{
    const wide zero = wide_splat(0);
    const double *m = run->masses;
    quartet q;
    q.rate =
        (wide){m[c[0].point], m[c[1].point], m[c[2].point], m[c[3].point]} * run->inverse_substep;
    q.nearness = nearness_of((wide){c[0].gap, c[1].gap, c[2].gap, c[3].gap}, run->softness);
    q.normal = wide_vec3_of(c[0].normal, c[1].normal, c[2].normal, c[3].normal);
    q.arm = wide_vec3_from(gather_at_points(run->positions, c), run->center);
    q.surface = wide_vec3_from(wide_vec3_cross(wide_vec3_splat(run->motion.angular), q.arm),
                               -run->motion.linear);
    const wide_vec3 u = wide_vec3_scale_add(wide_splat(-1), q.surface, before);
    const wide approach = -wide_vec3_dot(u, q.normal);
    q.weight = wide_select(approach > 0, q.nearness, zero);
    q.slip = wide_vec3_scale_add(approach, q.normal, u);
    q.push = (1 + run->restitution) * approach;
    const wide grip = run->friction * q.push, square = wide_vec3_dot(q.slip, q.slip);
    const wide_mask slides = square > grip * grip;
    const wide inverse = wide_select(slides, 1 / wide_root(square), zero);
    q.direction = wide_vec3_scale(inverse, q.slip);
    q.share = wide_select(slides, inverse * grip, wide_splat(run->friction > 0));
    return q;
}

// The sums of forces at `arm`, and of their torques.
typedef struct {
    wide_vec3 torque, force;
} wide_load_sum;

INLINED void add_forces(wide_load_sum *sum, wide_vec3 arm, wide_vec3 force)
{
    sum->force = wide_vec3_add(sum->force, force);
    sum->torque = wide_vec3_add(sum->torque, wide_vec3_cross(arm, force));
}

static void add_total(spatial *to, const wide_load_sum *sum)
{
    *to = spatial_add(*to, (spatial){wide_vec3_sum(sum->torque), wide_vec3_sum(sum->force)});
}

int quartets_apply(const coupler_frame *frame, point_contacts list, int k, double substep,
                   spatial *sizes)
{
    point_contact *const first = list.items + k;
    if (!is_quartet(list, k, first)) return 0;
    const quartet_run run = run_of(frame, first, substep);
    vec3 *results = (vec3 *)frame->sets[first->set].points->results;
    wide_load_sum load = {0}, size = {0};
    int count = 0;
    do {
        point_contact *c = first + count;
        const wide_vec3 before = gather_at_points(results, c);
        const quartet q = quartet_at(&run, c, before);
        const wide_vec3 change = wide_vec3_scale_add(q.weight * q.push, q.normal,
                                                     wide_vec3_scale(-q.weight * q.share, q.slip));
        wide changes[WIDE_LANES] = {change.x, change.y, change.z};
        wide_transpose(changes);
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            c[lane].before = results[c[lane].point];
            results[c[lane].point] += changes[lane];
        }
        add_forces(&load, q.arm, wide_vec3_scale(-q.rate, change));
        const wide_vec3 reach = wide_vec3_absolute(q.arm);
        const wide_vec3 stop =
            wide_vec3_scale(q.nearness * q.rate, wide_vec3_add(wide_vec3_absolute(before),
                                                               wide_vec3_absolute(q.surface)));
        size.force = wide_vec3_add(size.force, stop);
        size.torque = wide_vec3_scale_add(reach.x + reach.y + reach.z, stop, size.torque);
        count += WIDE_LANES;
    } while (is_quartet(list, k + count, first));
    const int owner = contact_carrier(frame, first);
    add_total(&frame->carriers[owner].load, &load);
    if (sizes) add_total(&sizes[frame->links.of_carriers[owner]], &size);
    return count;
}

// A point with a later contact passes its change on to that.
static bool is_last_quartet_of_its_points(point_contacts list, int k, const point_contact *first)
{
    if (!is_quartet(list, k, first)) return false;
    const point_contact *next = list.items + k + WIDE_LANES;
    return k + WIDE_LANES == list.count || !is_same_point(next - 1, next);
}

// Minus contact_slope, times the rate: rate B (share (1 - t t^T) + by_normal n^T).
INLINED void find_slopes(const quartet_run *run, const quartet *q, wide_vec3 columns[3])
{
    const wide scale = q->rate * q->weight, across = scale * q->share;
    const wide bounce = scale * (1 + run->restitution);
    const wide_vec3 t = q->direction, n = q->normal, by_slip = wide_vec3_scale(-across, t);
    const wide_vec3 by_normal =
        wide_vec3_scale_add(bounce - across, n, wide_vec3_scale(-run->friction * bounce, t));
    columns[0] = wide_vec3_scale_add(n.x, by_normal, wide_vec3_scale(t.x, by_slip));
    columns[1] = wide_vec3_scale_add(n.y, by_normal, wide_vec3_scale(t.y, by_slip));
    columns[2] = wide_vec3_scale_add(n.z, by_normal, wide_vec3_scale(t.z, by_slip));
    columns[0].x += across;
    columns[1].y += across;
    columns[2].z += across;
}

int quartets_add_slopes(const coupler_frame *frame, int k, double substep, spatial *columns)
{
    const point_contacts list = frame->yielding;
    const point_contact *const first = list.items + k;
    if (!is_last_quartet_of_its_points(list, k, first)) return 0;
    const quartet_run run = run_of(frame, first, substep);
    wide_load_sum sums[LOAD_LENGTH] = {0};
    int count = 0;
    do {
        const point_contact *c = first + count;
        const quartet q =
            quartet_at(&run, c, wide_vec3_of(c[0].before, c[1].before, c[2].before, c[3].before));
        wide_vec3 slopes[3];
        find_slopes(&run, &q, slopes);
        const wide arm[3] = {q.arm.x, q.arm.y, q.arm.z};
        UNROLLED_UP_TO(3)
        for (int axis = 0; axis < 3; axis++) { // a turn about it moves the surface by axis x arm
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            add_forces(&sums[axis], q.arm, slopes[axis]);
            add_forces(&sums[3 + axis], q.arm,
                       wide_vec3_scale_add(arm[next], slopes[last],
                                           wide_vec3_scale(-arm[last], slopes[next])));
        }
        count += WIDE_LANES;
    } while (is_last_quartet_of_its_points(list, k + count, first));
    const link_blocks *blocks = &frame->links.matrix.blocks;
    const int link = frame->links.of_carriers[contact_carrier(frame, first)];
    for (int j = 0; j < LOAD_LENGTH; j++)
        add_total(&columns[block_place(blocks, block_column(blocks, link, j), link)], &sums[j]);
    return count;
}
