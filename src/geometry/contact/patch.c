#include "src/geometry/contact/patch.h"

enum { CAP_CORNERS = 8 };

// Cosines between the direction and a face's normal, or an axis.
static const double LEAST_FACING = 0.2; // a steeper face is no support
static const double CAP_FACING = 0.999; // a cap that tilts more stands on one point of its rim
static const double UPRIGHT = 0.7;      // an axis that is steeper has no side to lie on

static int most_facing(const hull *h, int vertex, int across, vec3 direction, vec3 size,
                       double *facing)
{
    int best = -1;
    for (int k = h->first_links[vertex]; k < h->first_links[vertex + 1]; k++) {
        if (across >= 0 && h->links[k].vertex != across) continue;
        const vec3 normal = h->normals[h->links[k].face] / (size + (wide){0, 0, 0, 1});
        const double cosine = vec3_dot(normal, direction) / vec3_norm(normal);
        if (!(cosine > *facing)) continue;
        *facing = cosine;
        best = h->links[k].face;
    }
    return best;
}

// The face at the feature that faces the direction most; at an edge, one of its two.
static int hull_face(const collider *c, vec3 direction, const feature *near)
{
    const int *ids = near->ids;
    double facing = LEAST_FACING;
    const int face = most_facing(c->hull, ids[0], -1, direction, c->shape.size, &facing);
    if (near->count != 2 || facing > CAP_FACING) return face;
    facing = LEAST_FACING;
    const int left = most_facing(c->hull, ids[0], ids[1], direction, c->shape.size, &facing);
    const int right = most_facing(c->hull, ids[1], ids[0], direction, c->shape.size, &facing);
    return right >= 0 ? right : left;
}

// The first corner, the farthest from it, and the farthest from their line: by the unscaled hull,
// so that neither pose nor scale changes the choice.
static void spread_corners(const hull *h, const patch *p, int at[3])
{
    const vec3 base = h->vertices[p->ids[0]];
    for (int k = 1; k < 3; k++) {
        double most = 0;
        for (int i = 1; i < p->count; i++) {
            vec3 offset = h->vertices[p->ids[i]] - base;
            if (k == 2) offset = vec3_cross(offset, h->vertices[p->ids[at[1]]] - base);
            if (!(vec3_dot(offset, offset) > most)) continue;
            most = vec3_dot(offset, offset);
            at[k] = i;
        }
    }
}

void patch_measure(const collider *c, vec3 direction, patch *p)
{
    int at[3] = {0, 1, 2};
    if (c->type == SHAPE_MESH) spread_corners(c->hull, p, at);
    if (c->type == SHAPE_CYLINDER) at[1] = CAP_CORNERS / 4, at[2] = CAP_CORNERS / 2;
    const vec3 a = p->points[at[1]] - p->points[0], b = p->points[at[2]] - p->points[0];
    const vec3 area = (at[1] < at[2] ? 1. : -1.) * vec3_cross(a, b);
    const double length = vec3_norm(area);
    p->span = larger(vec3_dot(a, a), vec3_dot(b, b));
    if (!(length > TINY * p->span)) {
        p->count = 0;
        return;
    }
    p->turn = vec3_dot(area, direction) > 0 ? 1 : -1;
    p->normal = area * (p->turn / length);
    p->plane = (feature){3, {p->ids[0], p->ids[at[1]], p->ids[at[2]]}};
    const vec3 off = p->normal - direction;
    p->tilt = vec3_dot(off, off) / 2;
}

static void box_face(vec3 direction, int ids[4])
{
    const vec3 along = wide_absolute(direction);
    const int wider = along[1] > along[0], axis = along[2] > along[wider] ? 2 : wider;
    const int base = (direction[axis] > 0) << axis, u = 1 << (axis + 1) % 3,
              v = 1 << (axis + 2) % 3;
    ids[0] = base;
    ids[1] = base | u;
    ids[2] = base | u | v;
    ids[3] = base | v;
}

bool patch_find(const collider *c, vec3 direction, const feature *near, arena *scratch, patch *p)
{
    const vec3 local = mat3_apply_transposed(c->shape.axes, direction);
    const int face = c->type == SHAPE_MESH ? hull_face(c, local, near) : -1;
    const bool has_axis = c->type == SHAPE_CAPSULE || c->type == SHAPE_CYLINDER;
    const bool is_cap = c->type == SHAPE_CYLINDER && fabs(local[2]) > CAP_FACING;
    p->tilt = INFINITY;
    p->count = face >= 0                              ? hull_fan_count(c->hull, face) + 2
               : c->type == SHAPE_BOX                 ? 4
               : is_cap                               ? CAP_CORNERS
               : has_axis && fabs(local[2]) < UPRIGHT ? 2
                                                      : 0;
    if (!p->count) return true;
    p->ids = ARENA_ARRAY(scratch, int, p->count);
    p->points = ARENA_ARRAY(scratch, vec3, p->count);
    if (!p->ids || !p->points) return false;
    if (c->type == SHAPE_BOX) box_face(local, p->ids);
    for (int i = 0; i < p->count; i++) {
        if (face >= 0) p->ids[i] = c->hull->corners[c->hull->first_corners[face] + i];
        if (has_axis)
            p->ids[i] = is_cap ? rim_vertex(i * (RIM_STEPS / CAP_CORNERS), local[2] > 0) : i;
        p->points[i] = convex_vertex(c, p->ids[i], direction);
    }
    if (p->count > 2) patch_measure(c, direction, p);
    return true;
}

bool patch_holds(const collider *c, const patch *p, vec3 point, double slop)
{
    if (c->type == SHAPE_CYLINDER)
        return vec3_norm(vec3_reject(point - c->shape.position, p->normal)) <=
               c->shape.size[0] + slop;
    for (int i = 0, before = p->count - 1; i < p->count; before = i++) {
        const vec3 outward = p->turn * vec3_cross(p->points[i] - p->points[before], p->normal);
        const double beyond = vec3_dot(point - p->points[i], outward);
        if (beyond > 0 && beyond * beyond > slop * slop * vec3_dot(outward, outward)) return false;
    }
    return true;
}
