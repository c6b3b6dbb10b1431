#include "src/geometry/contact/touch_terrain.h"

#include <stdlib.h>

#include "src/geometry/contact/prism.h"

// [rad] A fold is a ridge if it bends by more than the first. The ground beside a ridge may rise
// above the plane of a contact by the second, which is more than a flush face turns a normal.
static const double RIDGE = 1e-5, RISE = 2e-3;

typedef struct {
    const collider *terrain, *other;
    double reach;
    arena *scratch;
    vec3 center;          // of the other shape, in the field's frame
    double lowest;        // of that shape, less the reach
    int first[2], end[2]; // the columns and the rows of the cells below it
    touch_list found;
    touch spare; // the deepest upward point that was passed over; its distance starts infinite
} survey;

static survey survey_start(const collider *terrain, const collider *other, double reach,
                           arena *scratch)
{
    const shape *frame = &terrain->shape;
    const height_field *field = terrain->field;
    survey s = {.terrain = terrain, .other = other, .reach = reach, .scratch = scratch};
    s.spare.distance = INFINITY;
    s.center = mat3_apply_transposed(frame->axes, other->shape.position - frame->position);
    const vec3 axes[3] = {frame->axes.x, frame->axes.y, frame->axes.z};
    const double pad = convex_radius(other) + larger(reach, 0);
    int id;
    s.lowest = vec3_dot(convex_support(other, -axes[2], &id) - frame->position, axes[2]) - pad;
    for (int k = 0; k < 2; k++) {
        const int cells = (k ? field->row_count : field->column_count) - 1;
        const double low =
            vec3_dot(convex_support(other, -axes[k], &id) - frame->position, axes[k]);
        const double high =
            vec3_dot(convex_support(other, axes[k], &id) - frame->position, axes[k]);
        if (!(low <= high)) return s;
        s.first[k] = (int)clamp(floor(((low - pad) / field->size[k] + 1) / 2 * cells), 0, cells);
        s.end[k] = (int)clamp(floor(((high + pad) / field->size[k] + 1) / 2 * cells) + 1, 0, cells);
    }
    return s;
}

static void visit_prisms(survey *s, void (*visit)(survey *s, const prism *p, int triangle))
{
    const height_field *field = s->terrain->field;
    for (int row = s->first[1]; row < s->end[1]; row++)
        for (int half = 2 * s->first[0]; half < 2 * s->end[0]; half++) {
            const int triangle = 2 * row * field->column_count + half;
            int nodes[3];
            height_field_triangle(field, triangle, nodes);
            const double *e = field->elevations;
            if (field->size[2] * larger(e[nodes[0]], larger(e[nodes[1]], e[nodes[2]])) < s->lowest)
                continue;
            prism p;
            prism_fill(&p, s->terrain, triangle);
            visit(s, &p, triangle);
            if (s->scratch->failed) return;
        }
}

// Neighbouring prisms find the points on their common edges twice.
static void keep(survey *s, touch point, int triangle)
{
    for (int i = s->found.count - 1; i >= 0; i--) {
        const touch *known = &s->found.items[i];
        const vec3 apart = known->position - point.position, off = known->normal - point.normal;
        if (vec3_dot(apart, apart) < PATCH_SLOP * PATCH_SLOP && vec3_dot(off, off) < RISE * RISE)
            return;
    }
    touch *items = arena_extend(s->scratch, s->found.items, s->found.count, sizeof point);
    if (!items) return;
    point.feature = triangle;
    items[s->found.count++] = point;
    s->found.items = items;
}

static bool are_neighbours(int rows_apart, int columns_apart)
{
    return abs(rows_apart) <= 1 && abs(columns_apart) <= 1 && rows_apart * columns_apart >= 0 &&
           (rows_apart || columns_apart);
}

// Whether the vertex or edge of the grid from node a to node b stands out along `normal`: the
// nodes around it are behind it, and are not all in its plane.
static bool stands_out(const height_field *field, int a, int b, bool is_top, vec3 normal)
{
    const vec3 flatten = vec3_make(1, 1, is_top);
    const vec3 start = flatten * height_field_vertex(field, a);
    const vec3 end = flatten * height_field_vertex(field, b), middle = (start + end) / 2;
    if (a != b) normal = vec3_reject(normal, vec3_normalize(end - start));
    const int width = field->column_count;
    double sum = 0, length = 0;
    bool is_on_border = false;
    for (int row = a / width - 1; row <= a / width + 1; row++)
        for (int column = a % width - 1; column <= a % width + 1; column++) {
            if (!are_neighbours(row - a / width, column - a % width) ||
                !are_neighbours(row - b / width, column - b % width))
                continue;
            if (row < 0 || row >= field->row_count || column < 0 || column >= width) {
                is_on_border = true;
                continue;
            }
            const vec3 offset = flatten * height_field_vertex(field, row * width + column) - middle;
            length = vec3_norm(offset);
            if (vec3_dot(offset, normal) > RISE * length) return false;
            sum += vec3_dot(offset, normal);
        }
    return is_on_border || sum < -RIDGE * length;
}

// A prism also has sides, edges and corners that lie within the ground or flush with it. Contacts
// with those would snag.
static bool is_on_surface(const survey *s, const prism *p, const touch *point)
{
    const height_field *field = s->terrain->field;
    const vec3 normal = mat3_apply_transposed(s->terrain->shape.axes, point->normal);
    int columns = 0;
    bool is_top = false;
    for (int i = 0; i < point->meeting.counts[0]; i++) {
        columns |= 1 << point->meeting.ids[i] % 3;
        is_top |= point->meeting.ids[i] < 3;
    }
    if (!is_top && normal[2] < -RISE && s->center[2] > -field->size[3]) return false;
    if (columns == 7) return !is_top || vec3_norm(normal - p->normals[0]) < RIDGE;
    const int first = columns & 1 ? 0 : columns & 2 ? 1 : 2;
    const int last = columns & 4 ? 2 : columns & 2 ? 1 : 0;
    return stands_out(field, p->nodes[first], p->nodes[last], is_top, normal);
}

// Whether a point is straight above or below the triangle, or beside it by less than its depth:
// one that has sunk into a crease is held by both sides.
static bool is_over_triangle(const prism *p, const touch *point)
{
    const shape *frame = &p->collider.shape;
    const vec3 at = mat3_apply_transposed(frame->axes, point->position - frame->position);
    for (int i = 0; i < 3; i++)
        if (vec3_dot(at - p->vertices[i], p->normals[2 + i]) > larger(-point->distance, 1e-12))
            return false;
    return true;
}

// The other shape's lowest vertices against the triangle's plane, whatever way out of the prism
// is shortest.
static int touch_top(const survey *s, const prism *p, touch *touches)
{
    const collider *const sides[2] = {&p->collider, s->other};
    const feature top = {3, {0, 1, 2}};
    feature lowest = {1, {0}};
    const vec3 normal = mat3_apply(p->collider.shape.axes, p->normals[0]);
    convex_support(s->other, -normal, lowest.ids);
    manifold m = {.sides = sides,
                  .normal = normal,
                  .basis = feature_pair_make(top, lowest),
                  .reach = s->reach,
                  .scratch = s->scratch};
    patch below;
    if (!patch_find(s->other, -normal, &lowest, s->scratch, &below)) return 0;
    for (int i = 0; i < below.count; i++) manifold_offer(&m, 0, top, (feature){1, {below.ids[i]}});
    if (!below.count) manifold_offer(&m, 0, top, lowest);
    int count = 0;
    for (int i = 0; i < m.count; i++)
        if (is_over_triangle(p, &m.candidates[i])) m.candidates[count++] = m.candidates[i];
    m.count = count;
    return manifold_outline(&m, MOST_TOUCHES, touches);
}

static void collide_prism(survey *s, const prism *p, int triangle)
{
    const collider *const sides[2] = {&p->collider, s->other};
    touch touches[MOST_MANIFOLD_POINTS + MOST_TOUCHES];
    const arena_mark mark = arena_position(s->scratch);
    const int found_count = touch_convex(sides, s->reach, s->scratch, touches);
    int count = 0;
    for (int i = 0; i < found_count; i++) {
        touches[i].feature = triangle;
        if (is_on_surface(s, p, &touches[i]))
            touches[count++] = touches[i];
        else if (touches[i].distance < s->spare.distance &&
                 vec3_dot(touches[i].normal, p->collider.shape.axes.z) > RISE)
            s->spare = touches[i];
    }
    // What has met the walls or the base from outside is not under the top.
    const bool is_outside = count && vec3_dot(touches[0].normal, p->collider.shape.axes.z) < RISE;
    const bool is_done = is_outside || s->center[2] < -s->terrain->field->size[3] ||
                         (count && convex_is_smooth(s->other));
    if (found_count && !is_done) count += touch_top(s, p, touches + count);
    if (s->scratch->failed) return;
    arena_rewind(s->scratch, mark);
    for (int i = 0; i < count; i++) keep(s, touches[i], triangle);
}

touch_list touch_terrain(const collider *terrain, const collider *other, double reach,
                         arena *scratch)
{
    survey s = survey_start(terrain, other, reach, scratch);
    visit_prisms(&s, collide_prism);
    // On a sharp peak each prism's shortest way out can lead into the next.
    if (!s.found.count && s.spare.distance < 0) keep(&s, s.spare, s.spare.feature);
    return s.found;
}

// The list has room for one point, and the reach shrinks to its distance.
static void approach_prism(survey *s, const prism *p, int triangle)
{
    const collider *const sides[2] = {&p->collider, s->other};
    const arena_mark mark = arena_position(s->scratch);
    touch point;
    if (touch_convex_nearest(sides, s->reach, s->scratch, &point)) {
        point.feature = triangle;
        s->found.items[0] = point;
        s->found.count = 1;
        // A later prism must be nearer by more than round-off, or a face would lose to its edge.
        s->reach = point.distance - 1e-14;
    }
    if (!s->scratch->failed) arena_rewind(s->scratch, mark);
}

int touch_terrain_nearest(const collider *terrain, const collider *other, double reach,
                          arena *scratch, touch *nearest)
{
    const touch_list overlaps = touch_terrain(terrain, other, smaller(reach, 0), scratch);
    if (overlaps.count) {
        *nearest = *touches_deepest(overlaps.items, overlaps.count);
        return 1;
    }
    survey s = survey_start(terrain, other, reach, scratch);
    s.found.items = nearest;
    visit_prisms(&s, approach_prism);
    return s.found.count;
}
