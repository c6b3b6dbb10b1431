// Hydroelastic contacts: the cells of two parties that may meet, and their polygons.
#include "src/coupling/sap/contact/search.h"
#include "src/geometry/contact/convex.h"
#include "src/rigid/collision.h"

// Some cells of a party, in the order of a tree.
typedef struct {
    placed_cell *cells;
    extent *boxes, all;
    int *parts, count;
} cell_list;

typedef struct {
    contact_search *search;
    contact_source source;
    rigid_party rigid[2];
    cell_list lists[2];
    bool is_self;
} patch_search;

static const extent EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY},
                                  {INFINITY, INFINITY, INFINITY}};

static patch_search patch_search_of(contact_search *s, party first, party second, int pair)
{
    return (patch_search){
        s,
        {SOURCE_PATCH, {first, second}, pair},
        .rigid = {rigid_party_of(&s->view, first), rigid_party_of(&s->view, second)}};
}

static extent corners_extent(const vec3 *x)
{
    return extent_add(extent_add(extent_add((extent){x[0], x[0]}, x[1]), x[2]), x[3]);
}

// Places the parts that the list has, but for those that are flat or outside the region.
static void place_cells(patch_search *p, int side, extent region)
{
    cell_list *list = &p->lists[side];
    const int count = list->count;
    party who = p->source.parties[side];
    *list = (cell_list){ARENA_ARRAY(p->search->scratch, placed_cell, count),
                        ARENA_ARRAY(p->search->scratch, extent, count), EXTENT_EMPTY,
                        .parts = list->parts};
    for (int i = 0; i < count && !p->search->scratch->failed; i++) {
        placed_cell *cell = &list->cells[list->count];
        who.part = list->parts[i];
        if (!party_cell(&p->search->view, who, &p->rigid[side], cell)) continue;
        const extent box = cell->is_hard ? EVERYWHERE : corners_extent(cell->cell.corners);
        if (!extents_meet(box, region)) continue;
        list->all = extent_join(list->all, list->boxes[list->count] = box);
        list->parts[list->count++] = who.part;
    }
}

// A body meets itself only in the elements at its surface.
static void list_pieces(patch_search *p, int side, extent region)
{
    const contact_view *view = &p->search->view;
    const soft_surface *body = &view->surfaces->bodies[p->source.parties[side].index];
    const collider *other = p->source.parties[0].kind == PARTY_SOFT ? NULL : &p->rigid[0].collider;
    cell_list *list = &p->lists[side];
    list->parts = ARENA_ARRAY(p->search->scratch, int, body->piece_count);
    for (int i = 0; list->parts && i < body->piece_count; i++) {
        const soft_piece *piece = &body->pieces[i];
        if (p->is_self && !wide_any(piece->shares == 0)) continue;
        vec3 x[4];
        for (int k = 0; k < 4; k++) x[k] = view->positions[piece->vertices[k]];
        const extent box = corners_extent(x);
        if (extents_meet(box, region) &&
            (!other || distance_may_reach(other, box.lower, box.upper, 0)))
            list->parts[list->count++] = i;
    }
    place_cells(p, side, region);
}

// Leaves out the cells that are wholly in front of a plane, whose normal may be zero.
static void list_facets(patch_search *p, int side, extent region, vec3 point, vec3 normal)
{
    const collider *c = &p->rigid[side].collider;
    cell_list *list = &p->lists[side];
    const rigid_surface *surface = p->rigid[side].surface;
    const int count = c->type == SHAPE_PLANE ? 1 : surface->facet_count;
    const vec3 local = mat3_apply_transposed(c->shape.axes, normal);
    wide slopes = place_scales(c->type, c->shape.size) * local;
    slopes[3] = c->shape.size[1] * local[2];
    const double limit = vec3_dot(normal, point - c->shape.position);
    list->parts = ARENA_ARRAY(p->search->scratch, int, count);
    for (int i = 0; list->parts && i < count; i++) {
        const shape_place *x = c->type == SHAPE_PLANE ? NULL : surface->facets[i].corners;
        if (!x || wide_any(wide_sums(slopes * x[0], slopes * x[1], slopes * x[2],
                                     slopes * surface->center) <= limit))
            list->parts[list->count++] = i;
    }
    place_cells(p, side, region);
}

static bool share_vertex(const soft_piece *a, const soft_piece *b)
{
    bool shares = false;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++) shares |= a->vertices[i] == b->vertices[k];
    return shares;
}

static void meet_cells(void *context, int a, int b)
{
    patch_search *p = context;
    const placed_cell *first = &p->lists[0].cells[a], *second = &p->lists[1].cells[b];
    if (!cells_face(first, second)) return;
    party *parties = p->source.parties;
    parties[0].part = p->lists[0].parts[a];
    parties[1].part = p->lists[1].parts[b];
    if (p->is_self) {
        const soft_piece *pieces = p->search->view.surfaces->bodies[parties[0].index].pieces;
        if (share_vertex(&pieces[parties[0].part], &pieces[parties[1].part])) return;
    }
    patch_polygon polygon;
    if (!polygon_find(first, second, &polygon)) return;
    const sap_contact made =
        patch_contact(&p->search->view, &p->source, p->rigid, &polygon.contact);
    search_keep(p->search, &p->source, &made);
}

static void meet_lists(patch_search *p)
{
    arena *scratch = p->search->scratch;
    box_tree trees[2];
    if (scratch->failed || !p->lists[0].count || !p->lists[1].count) return;
    if (p->lists[0].cells->is_hard) {
        for (int i = 0; i < p->lists[1].count; i++) meet_cells(p, 0, i);
        return;
    }
    for (int side = 0; side < 2 - p->is_self; side++)
        if (!box_tree_fit(p->lists[side].boxes, NULL, NULL, p->lists[side].count, scratch,
                          &trees[side]))
            return;
    box_tree_pairs(&trees[0], &trees[!p->is_self], meet_cells, p);
}

void find_soft_patches(contact_search *s, party first, int body)
{
    patch_search p = patch_search_of(s, first, (party){PARTY_SOFT, .index = body}, -1);
    p.is_self = first.kind == PARTY_SOFT && first.index == body;
    list_pieces(&p, 1, first.kind == PARTY_SOFT ? s->boxes[first.index] : EVERYWHERE);
    if (!p.lists[1].count) return;
    if (p.is_self)
        p.lists[0] = p.lists[1];
    else if (first.kind == PARTY_SOFT)
        list_pieces(&p, 0, p.lists[1].all);
    else
        list_facets(&p, 0, p.lists[1].all, VEC3_ZERO, VEC3_ZERO);
    meet_lists(&p);
}

// Its farthest point along a direction.
static vec3 support_point(const collider *c, vec3 direction)
{
    int vertex;
    return c->type == SHAPE_PLANE
               ? c->shape.position
               : convex_support(c, direction, &vertex) + convex_radius(c) * direction;
}

// `normal` leads from the first geom to the second.
static void meet_geoms(contact_search *s, geom_pair geoms, vec3 normal)
{
    patch_search p = patch_search_of(s, (party){PARTY_GEOM, .index = geoms.first},
                                     (party){PARTY_GEOM, .index = geoms.second}, geoms.pair);
    list_facets(&p, 1, EVERYWHERE, support_point(&p.rigid[0].collider, normal), normal);
    list_facets(&p, 0, p.lists[1].all, support_point(&p.rigid[1].collider, -normal), -normal);
    meet_lists(&p);
}

// A patch has no force until the shapes overlap, so a fast one could pass the ground in a substep.
static void hold_center(contact_search *s, geom_pair geoms)
{
    const patch_search p = patch_search_of(s, (party){PARTY_GEOM, .index = geoms.first},
                                           (party){PARTY_GEOM, .index = geoms.second}, geoms.pair);
    const contact_source source = {
        SOURCE_CENTER, {p.source.parties[0], p.source.parties[1]}, geoms.pair};
    const sap_contact made = center_contact(&s->view, &p.rigid[0], &p.rigid[1]);
    const vec3 closing = carrier_velocity(s, p.rigid[0].carrier, made.point) -
                         carrier_velocity(s, p.rigid[1].carrier, made.point);
    if (made.gap < s->horizon * larger(vec3_dot(closing, made.normal), 0))
        search_keep(s, &source, &made);
}

// The facets lie within the shapes, so the rigid solver's search finds every pair with a patch.
void find_geom_patches(contact_search *s, pb_error *error)
{
    const rigid_system *rigid = s->view.scene->rigid;
    contact_list touching;
    if (collision_find(rigid, &s->view.coupled->instant.placed, s->scratch, s->scratch, &touching,
                       error) != PB_OK)
        return;
    for (const contact *c = touching.items; c < touching.items + touching.count; c++)
        if ((c == touching.items || memcmp(&c->geoms, &c[-1].geoms, sizeof c->geoms) != 0) &&
            sap_has_patch(s->view.surfaces, c->geoms.first, c->geoms.second))
            meet_geoms(s, c->geoms, c->point.normal);
    const contact_filter *filter = &rigid->model->filter;
    for (int i = 0; i < filter->listed_count; i++)
        if (rigid->model->scene->geoms[filter->listed[i].first].type == SHAPE_PLANE)
            hold_center(s, filter->listed[i]);
}
