#include "src/geometry/contact/manifold.h"

// Of a mesh's size: a side counts as flat where it falls away by less.
static const double ROUGHNESS = 2e-3;

static feature_pair pair_from(int side, feature own, feature other)
{
    return side ? feature_pair_make(other, own) : feature_pair_make(own, other);
}

void manifold_offer(manifold *m, int side, feature own, feature other)
{
    const touch point = feature_touch(m->sides, pair_from(side, own, other), m->basis, m->normal);
    if (!(point.distance <= m->reach)) return;
    touch *candidates = arena_extend(m->scratch, m->candidates, m->count, sizeof point);
    if (!candidates) return;
    candidates[m->count++] = point;
    m->candidates = candidates;
}

// A corner of the clipped patch. It leaves along that patch's edge from corner `leaving`, or
// where that is negative along the polygon's edge from corner ~leaving.
typedef struct {
    vec3 point;
    int leaving;
    double beyond; // the edge that is cutting
} clipped_corner;

// One stage of Sutherland and Hodgman's clipping.
static int cut(const clipped_corner *from, int count, int edge, clipped_corner *to, int room)
{
    int kept = 0;
    for (int i = 0; i < count && kept + 2 <= room; i++) {
        const clipped_corner *a = &from[i], *b = &from[i + 1 < count ? i + 1 : 0];
        if (a->beyond <= 0) to[kept++] = *a;
        if ((a->beyond <= 0) == (b->beyond <= 0)) continue;
        const double share = a->beyond / (a->beyond - b->beyond);
        to[kept++] = (clipped_corner){wide_scale_add(share, b->point - a->point, a->point),
                                      a->beyond <= 0 ? ~edge : a->leaving, 0};
    }
    return kept;
}

static feature patch_edge(const patch *p, int i)
{
    return (feature){2, {p->ids[i], p->ids[i + 1 < p->count ? i + 1 : 0]}};
}

static void offer_corner(manifold *m, int side, const patch *polygon, const patch *other,
                         int arriving, const clipped_corner *corner)
{
    const int leaving = corner->leaving;
    if (arriving >= 0 && leaving >= 0) {
        manifold_offer(m, side, polygon->plane, (feature){1, {other->ids[leaving]}});
    } else if (arriving >= 0 || leaving >= 0) {
        manifold_offer(m, side, patch_edge(polygon, ~(leaving < 0 ? leaving : arriving)),
                       patch_edge(other, leaving < 0 ? arriving : leaving));
    } else if (other->count > 2) {
        const int start = ~leaving, end = (start + 1) % polygon->count;
        const vec3 edge = vec3_reject(polygon->points[end] - polygon->points[start], m->normal);
        const bool is_at_end =
            2 * vec3_dot(corner->point - polygon->points[start], edge) > vec3_dot(edge, edge);
        manifold_offer(m, side, (feature){1, {polygon->ids[is_at_end ? end : start]}},
                       other->plane);
    }
}

void manifold_clip(manifold *m, int side, const patch *polygon, const patch *other)
{
    const int room = polygon->count + other->count + 2;
    clipped_corner *corners = ARENA_ARRAY(m->scratch, clipped_corner, 2 * room);
    if (!corners) return;
    clipped_corner *spare = corners + room;
    int count = other->count;
    for (int i = 0; i < count; i++) corners[i] = (clipped_corner){other->points[i], i, 0};
    const vec3 up = side_sign(side) * polygon->turn * m->normal;
    for (int edge = 0; edge < polygon->count; edge++) {
        const vec3 start = polygon->points[edge];
        const vec3 outward =
            vec3_cross(polygon->points[edge + 1 < polygon->count ? edge + 1 : 0] - start, up);
        double most = 0;
        for (int i = 0; i < count; i++) {
            corners[i].beyond = vec3_dot(corners[i].point - start, outward);
            most = larger(corners[i].beyond, most);
        }
        if (most * most <= PATCH_SLOP * PATCH_SLOP * vec3_dot(outward, outward)) continue;
        clipped_corner *used = corners;
        count = cut(used, count, edge, spare, room);
        corners = spare;
        spare = used;
    }
    for (int i = 0, before = count - 1; i < count; before = i++)
        offer_corner(m, side, polygon, other, corners[before].leaving, &corners[i]);
}

// An end counts while it is so little to the side that the round surfaces fall away by under the
// slop there.
void manifold_align(manifold *m, const feature edges[2])
{
    double radius = 0;
    for (int side = 0; side < 2; side++)
        if (m->sides[side]->type == SHAPE_CAPSULE || m->sides[side]->type == SHAPE_CYLINDER)
            radius += m->sides[side]->shape.size[0];
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < 2; i++) {
            const feature end = {1, {edges[side].ids[i]}};
            const feature_pair pair = pair_from(side, end, edges[!side]);
            const feature_span span = feature_span_along(m->sides, &pair, m->normal);
            const vec3 aside = vec3_reject(span.points[1] - span.points[0], m->normal);
            const double beyond = (fabs(span.slides[0] - 0.5) - 0.5) * vec3_norm(span.edges[0]);
            if (span.is_regular && beyond <= PATCH_SLOP &&
                vec3_dot(aside, aside) <= PATCH_SLOP * (2 * radius + PATCH_SLOP))
                manifold_offer(m, side, end, edges[!side]);
        }
}

static bool has_corner(const patch *p, int id)
{
    for (int i = 0; p && i < p->count; i++)
        if (p->ids[i] == id) return true;
    return false;
}

void manifold_gather(manifold *m, int side, feature plane, const patch *polygon, const patch *known)
{
    const collider *mesh = m->sides[side], *other = m->sides[!side];
    const vec3 up = -side_sign(side) * m->normal;
    const vec3 rise = mesh->shape.size * mat3_apply_transposed(mesh->shape.axes, up);
    const double height =
        vec3_dot(up, mesh->shape.position - convex_vertex(other, plane.ids[0], up));
    // As with a box, the far half is left out.
    const double lowest = vec3_dot(mesh->hull->vertices[hull_farthest(mesh->hull, -rise)], rise);
    if (height + lowest > m->reach) return;
    const double highest = vec3_dot(mesh->hull->vertices[hull_farthest(mesh->hull, rise)], rise);
    const double limit = smaller(m->reach - height, (lowest + highest) / 2);
    for (int v = 0; v < mesh->hull->vertex_count; v++) {
        if (vec3_dot(mesh->hull->vertices[v], rise) > limit || has_corner(known, v)) continue;
        if (!polygon || patch_holds(other, polygon, convex_vertex(mesh, v, up), PATCH_SLOP))
            manifold_offer(m, side, (feature){1, {v}}, plane);
    }
}

bool manifold_widen(const manifold *m, int side, patch *p)
{
    const collider *mesh = m->sides[side];
    if (mesh->type != SHAPE_MESH) return false;
    const hull *h = mesh->hull;
    const vec3 outward = side_sign(side) * m->normal;
    const vec3 rise = mesh->shape.size * mat3_apply_transposed(mesh->shape.axes, outward);
    const double least = vec3_dot(h->vertices[hull_farthest(h, rise)], rise) -
                         ROUGHNESS * vec3_norm(convex_extent(mesh));
    manifold top = {.normal = m->normal};
    bool is_wider = false;
    for (int v = 0; v < h->vertex_count; v++) {
        if (vec3_dot(h->vertices[v], rise) < least) continue;
        top.candidates = arena_extend(m->scratch, top.candidates, top.count, sizeof(touch));
        if (!top.candidates) return false;
        top.candidates[top.count++] =
            (touch){.position = convex_vertex(mesh, v, outward), .feature = v};
        is_wider = is_wider || !has_corner(p, v);
    }
    if (!is_wider || top.count < 3) return false;
    touch corners[MOST_OUTLINE_POINTS];
    patch wider = {.count = manifold_outline(&top, MOST_OUTLINE_POINTS, corners),
                   .ids = ARENA_ARRAY(m->scratch, int, MOST_OUTLINE_POINTS),
                   .points = ARENA_ARRAY(m->scratch, vec3, MOST_OUTLINE_POINTS)};
    if (wider.count < 3 || !wider.ids || !wider.points) return false;
    for (int i = 0; i < wider.count; i++) {
        wider.ids[i] = corners[i].feature;
        wider.points[i] = corners[i].position;
    }
    patch_measure(mesh, outward, &wider);
    if (wider.count) *p = wider;
    return wider.count;
}

int touches_deepen(touch *touches, int count, const touch *point)
{
    if (!point) return count;
    for (int i = 0; i < count; i++)
        if (touches[i].distance < point->distance + PATCH_SLOP) return count;
    touches[count] = *point;
    return count + 1;
}
