#include "src/geometry/contact/touch_convex.h"

#include "src/geometry/contact/approach.h"

// Tilts, as 1 - cos. A face within 0.001 rad of the normal gives it, so that the normal of flat
// sides at rest does not flit between them. Within 0.01 rad a face is tried for an exact answer.
static const double FLUSH = 5e-7, NEARLY_FLUSH = 5e-5, LEVEL = 5e-11;

// The cosine with a cylinder's axis up to which a rough normal is that of its side.
static const double SIDEWAYS = 0.05;

// The second side's face must be this much wider, in the square, to be preferred.
static const double WIDER = 1.1;

// Edges whose angle has a smaller square than this may lie along each other.
static const double ALIGNED = 0.01;

// One pair, as it is worked out.
typedef struct {
    manifold points;
    approach found;
    patch patches[2];
    int face_side;   // whose face gives the normal, or -1
    bool is_meeting; // whether the features of the basis meet within their bounds
} encounter;

static const feature PLANE_FACE = {3, {0, 1, 2}};

static bool has_cylinder(const collider *const sides[2])
{
    return sides[0]->type == SHAPE_CYLINDER || sides[1]->type == SHAPE_CYLINDER;
}

static void take_face(encounter *e, int side)
{
    const collider *const *sides = e->points.sides;
    const patch *face = &e->patches[side];
    feature vertex = {1, {0}};
    const vec3 deepest = convex_support(sides[!side], -face->normal, vertex.ids);
    e->face_side = side;
    e->points.normal = side_sign(side) * face->normal;
    e->points.basis =
        side ? feature_pair_make(vertex, face->plane) : feature_pair_make(face->plane, vertex);
    e->is_meeting = patch_holds(sides[side], face, deepest, 0);
}

static bool take_flush_face(encounter *e)
{
    const patch *p = e->patches;
    if (p[0].tilt > FLUSH && p[1].tilt > FLUSH) return false;
    take_face(e, p[0].tilt > FLUSH || (p[1].tilt <= FLUSH && p[1].span > WIDER * p[0].span));
    return true;
}

// A face with the other side's deepest point over it is exact, unless the search found better.
static bool take_exact_face(encounter *e)
{
    const int first = e->patches[1].tilt < e->patches[0].tilt;
    for (int k = 0; k < 2; k++) {
        if (e->patches[first ^ k].tilt > NEARLY_FLUSH) continue;
        take_face(e, first ^ k);
        if (!e->is_meeting) continue;
        const feature_span span =
            feature_span_along(e->points.sides, &e->points.basis, e->points.normal);
        const double distance = vec3_dot(span.points[1] - span.points[0], e->points.normal);
        if (distance >= e->found.distance - 2 * e->found.tolerance) return true;
    }
    return false;
}

// The search's own features, cut down to a pair that has one point. A cap stands in by the fixed
// point of its rim that is nearest to the search's.
static feature_pair searched_features(const encounter *e)
{
    feature features[2] = {e->found.features[0], e->found.features[1]};
    for (int side = 0; side < 2; side++) {
        const collider *c = e->points.sides[side];
        if (c->type != SHAPE_CYLINDER || e->patches[side].tilt > FLUSH) continue;
        const vec3 lean = mat3_apply_transposed(c->shape.axes, e->found.leans[side]);
        const int step = (int)lround(atan2(lean[1], lean[0]) * (RIM_STEPS / (2 * PI)));
        features[side] =
            (feature){1, {rim_vertex((step + RIM_STEPS) % RIM_STEPS, features[side].ids[0])}};
    }
    while (features[0].count + features[1].count > 4)
        features[features[0].count >= features[1].count].count--;
    return feature_pair_make(features[0], features[1]);
}

// Clipping is exact for polygons, but misses most of a cap's rim and of a capsule's end. With
// those, a face that does not hold the deepest point must be flush with another face, or level.
static bool take_resting_face(encounter *e)
{
    const collider *const *sides = e->points.sides;
    if (convex_is_smooth(sides[0]) || convex_is_smooth(sides[1]) || !take_flush_face(e))
        return false;
    const bool are_polygons = sides[0]->type >= SHAPE_BOX && sides[1]->type >= SHAPE_BOX;
    return e->is_meeting || are_polygons || e->patches[!e->face_side].tilt <= FLUSH ||
           e->patches[e->face_side].tilt <= LEVEL;
}

// About a common axis all directions tie, and the search stops short of the cylinder's side.
static vec3 searched_normal(const encounter *e)
{
    for (int side = 0; side < 2; side++) {
        const collider *c = e->points.sides[side];
        if (c->type == SHAPE_CYLINDER &&
            fabs(vec3_dot(e->found.normal, c->shape.axes.z)) < SIDEWAYS)
            return vec3_normalize(vec3_reject(e->found.normal, c->shape.axes.z));
    }
    return e->found.normal;
}

static void settle_normal(encounter *e, bool is_resting)
{
    if ((is_resting && take_resting_face(e)) || take_exact_face(e)) return;
    const bool is_polished = approach_polish(e->points.sides, &e->found);
    if (!is_polished && take_flush_face(e)) return;
    e->face_side = -1;
    e->is_meeting = is_polished;
    e->points.normal = is_polished ? e->found.normal : searched_normal(e);
    e->points.basis = is_polished ? feature_pair_make(e->found.features[0], e->found.features[1])
                                  : searched_features(e);
}

// Returns false if the shapes are out of reach, or there is no memory.
static bool encounter_start(const collider *const sides[2], double reach, bool is_resting,
                            arena *scratch, encounter *e)
{
    const double core_reach = reach + convex_radius(sides[0]) + convex_radius(sides[1]);
    const bool are_boxes = sides[0]->type == SHAPE_BOX && sides[1]->type == SHAPE_BOX;
    if (!(are_boxes && is_resting ? approach_boxes : approach_search)(sides, core_reach, &e->found))
        return false;
    for (int side = 0; side < 2; side++)
        if (!patch_find(sides[side], side_sign(side) * e->found.normal, &e->found.features[side],
                        scratch, &e->patches[side]))
            return false;
    e->points = (manifold){.sides = sides, .reach = reach, .scratch = scratch};
    settle_normal(e, is_resting);
    // The search's normal placed the line along a cylinder only roughly.
    for (int side = 0; side < 2; side++)
        for (int i = 0; e->patches[side].count == 2 && i < 2; i++)
            e->patches[side].points[i] =
                convex_vertex(sides[side], i, side_sign(side) * e->points.normal);
    return true;
}

// Where the other side's line lies along an edge of this side's patch, offers their ends.
static bool offer_aligned(encounter *e, int side)
{
    const patch *own = &e->patches[side], *line = &e->patches[!side];
    const vec3 along = line->points[1] - line->points[0];
    const int near = e->found.features[side].ids[0];
    for (int i = own->count == 2, before = own->count - 1 - i; i < own->count; before = i++) {
        const vec3 edge = own->points[i] - own->points[before], across = vec3_cross(edge, along);
        if ((own->ids[i] != near && own->ids[before] != near) ||
            !(vec3_dot(across, across) < ALIGNED * vec3_dot(edge, edge) * vec3_dot(along, along)))
            continue;
        feature edges[2];
        edges[side] = (feature){2, {own->ids[before], own->ids[i]}};
        edges[!side] = (feature){2, {0, 1}};
        manifold_align(&e->points, edges);
        if (e->points.count >= 2) return true;
        e->points.count = 0;
    }
    return false;
}

static void offer_patches(encounter *e)
{
    const patch *p = e->patches;
    const int side = e->face_side >= 0 ? e->face_side : p[1].tilt < p[0].tilt;
    if (!p[0].count || !p[1].count) return;
    if (e->face_side < 0 && p[!side].count == 2 && offer_aligned(e, side)) return;
    if (p[side].count > 2) manifold_clip(&e->points, side, &p[side], &p[!side]);
    // A mesh may stand on several faces that are nearly in one plane.
    if (e->face_side >= 0 && e->points.sides[!side]->type == SHAPE_MESH)
        manifold_gather(&e->points, !side, p[side].plane, &p[side], &p[!side]);
}

// One face of a rough or finely cut side is too small to stand on.
static void offer_wide_patches(encounter *e)
{
    patch p[2] = {e->patches[0], e->patches[1]};
    if (!p[0].count || !p[1].count) return;
    const bool is_first_wider = manifold_widen(&e->points, 0, &p[0]);
    if (!manifold_widen(&e->points, 1, &p[1]) && !is_first_wider) return;
    const int side = p[0].count == 2;
    manifold_clip(&e->points, side, &p[side], &p[!side]);
}

// The point of the basis, or failing that of the search.
static bool find_main_point(const encounter *e, touch *point)
{
    const manifold *m = &e->points;
    *point = feature_touch(m->sides, e->is_meeting ? m->basis : searched_features(e), m->basis,
                           m->normal);
    return point->distance <= m->reach;
}

static manifold plane_manifold(const collider *const sides[2], double reach, arena *scratch)
{
    manifold m = {.sides = sides,
                  .normal = sides[0]->shape.axes.z,
                  .basis = feature_pair_make(PLANE_FACE, (feature){1, {0}}),
                  .reach = reach,
                  .scratch = scratch};
    manifold_gather(&m, 1, PLANE_FACE, NULL, NULL);
    return m;
}

int touch_convex(const collider *const sides[2], double reach, arena *scratch,
                 touch touches[MOST_MANIFOLD_POINTS])
{
    if (sides[0]->type == SHAPE_PLANE) {
        const manifold m = plane_manifold(sides, reach, scratch);
        const int count = manifold_outline(&m, MOST_TOUCHES, touches);
        return touches_deepen(touches, count, touches_deepest(m.candidates, m.count));
    }
    encounter e;
    if (!encounter_start(sides, reach, true, scratch, &e)) return 0;
    offer_patches(&e);
    offer_wide_patches(&e);
    const int count = manifold_outline(
        &e.points, has_cylinder(sides) ? MOST_TOUCHES : MOST_OUTLINE_POINTS, touches);
    const touch *deepest = touches_deepest(e.points.candidates, e.points.count);
    touch point;
    if (!(e.is_meeting || !count) || !find_main_point(&e, &point))
        return touches_deepen(touches, count, deepest);
    // Clipping may name the main point by a face or an edge that it only borders.
    for (int i = 0; i < count && e.face_side < 0; i++)
        if (vec3_norm(touches[i].position - point.position) < PATCH_SLOP / 2) touches[i] = point;
    return touches_deepen(touches, count, &point);
}

int touch_convex_nearest(const collider *const sides[2], double reach, arena *scratch,
                         touch *nearest)
{
    encounter e;
    if (sides[0]->type == SHAPE_PLANE) {
        e.points = plane_manifold(sides, reach, scratch);
        if (!e.points.count) return 0;
    } else {
        if (!encounter_start(sides, reach, false, scratch, &e)) return 0;
        if (!e.is_meeting) offer_patches(&e);
        if (!e.points.count) return find_main_point(&e, nearest);
    }
    *nearest = *touches_deepest(e.points.candidates, e.points.count);
    return 1;
}
