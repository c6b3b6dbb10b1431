// Point contacts: soft vertices against rigid shapes, and vertices or probes against soft faces.
#include "src/coupling/sap/contact/search.h"
#include "src/geometry/contact/convex.h"

// A face holds a point that is so far beside it, as at the rims of two blocks that are stacked
// flush. It is a share of its body's mean edge or of the girth at the point, whichever is less.
static const double FACE_OVERHANG = 0.25;

// Of its element's height: a point that is farther behind a face may be beyond the body.
static const double DEEPEST_SHARE = 0.9;

// A point meets a face only if their outward directions have a cosine below this.
static const double FACING = -0.2;

// Mean edges. A greater ball lies on the vertices, which it cannot pass.
static const double GREATEST_BALL = 2;

// Mean edges. A vertex never meets a face of its own body that it lies behind, and so near, at
// rest.
static const double NEIGHBOURHOOD = 3;

void find_vertex_contacts(contact_search *s, party who, const rigid_party *rigid, int b)
{
    const soft_surface *body = &s->view.surfaces->bodies[b];
    contact_source source = {SOURCE_VERTEX, .parties = {who, {PARTY_SOFT, .index = b}}};
    const double friction = source_friction(&s->view, &source);
    const double margin = vertex_margin(&s->view, b, rigid);
    const double slack = margin < 0 ? 0 : CONTACT_SLACK * body->vertices->edge;
    for (const int *v = body->surface; v < body->surface + body->surface_count; v++) {
        const vec3 point = s->view.positions[*v];
        const double speed =
            vec3_norm(s->velocities[*v]) + vec3_norm(carrier_velocity(s, rigid->carrier, point));
        const double reach = margin + slack + closing_reach(s, speed, friction);
        surface_distance found;
        if (!distance_find(&rigid->collider, point, larger(reach, 0), &found)) continue;
        source.parties[0].part = found.triangle;
        source.parties[1].part = *v;
        const sap_contact contact = vertex_contact(&s->view, &source, rigid, &found);
        search_keep_closing(s, &source, &contact, slack);
    }
}

static extent swept(const contact_search *s, extent box, vec3 point, vec3 velocity)
{
    return extent_add(extent_add(box, point), point + s->horizon * velocity);
}

static vec3 direction_or_zero(vec3 vector)
{
    const double length = vec3_norm(vector);
    return length > 0 ? vector / length : VEC3_ZERO;
}

static bool index_faces(contact_search *s)
{
    const sap_surfaces *surfaces = s->view.surfaces;
    face_index *index = &s->faces;
    if (index->normals) return !s->scratch->failed;
    index->normals = ARENA_ARRAY(s->scratch, vec3, surfaces->face_count);
    index->vertex_normals = ARENA_ZEROED(s->scratch, vec3, surfaces->point_count);
    extent *boxes = ARENA_ARRAY(s->scratch, extent, surfaces->face_count);
    if (s->scratch->failed) return false;
    for (int f = 0; f < surfaces->face_count; f++) {
        const soft_face *face = &surfaces->faces[f];
        const vertex_body *body = surfaces->bodies[face->body].vertices;
        const triangle t = face_triangle(face, s->view.positions);
        extent box = extent_add(EXTENT_EMPTY, s->view.positions[face->apex]);
        index->normals[f] = direction_or_zero(triangle_area(&t));
        for (int k = 0; k < 3; k++) {
            index->vertex_normals[face->vertices[k]] += index->normals[f];
            box = swept(s, box, t.corners[k], s->velocities[face->vertices[k]]);
        }
        boxes[f] = extent_grown(box, FACE_OVERHANG * body->edge + body->margin);
    }
    return box_tree_fit(boxes, NULL, NULL, surfaces->face_count, s->scratch, &index->tree);
}

// A vertex or a probe, and the best face for it so far.
typedef struct {
    contact_search *search;
    party who;
    const rigid_party *rigid;
    vec3 point, outward;
    double radius, girth;
    int face, part;
    double score, excess; // [m^2], and [m] its depth less the overhang
    double nearest;       // [m] of any face of another body
} face_query;

static void keep_face(const face_query *q, int f, int part)
{
    contact_search *s = q->search;
    const int b = s->view.surfaces->faces[f].body;
    const contact_source source = {SOURCE_FACE, {{PARTY_SOFT, b, f}, q->who}, part};
    const sap_contact contact = face_contact(&s->view, &source, q->rigid);
    search_keep_closing(s, &source, &contact,
                        CONTACT_SLACK * s->view.surfaces->bodies[b].vertices->edge);
}

static bool is_neighbour(const vertex_body *body, const soft_face *face, int vertex)
{
    const triangle t = loaded_triangle(body, face);
    const vec3 point = loaded_position(body, vertex);
    const double height = vec3_dot(point - t.corners[0], vec3_normalize(triangle_area(&t)));
    return height < 1e-3 * body->edge &&
           triangle_closest(&t, point).distance < NEIGHBOURHOOD * body->edge;
}

// A ball meets every face that it is over, and an edge if that is nearer. Any other point meets the
// plane of one face. The way beside a face counts double, so that two faces do not tie at an edge.
static void try_face(void *context, int f)
{
    face_query *q = context;
    const contact_view *view = &q->search->view;
    const soft_face *face = &view->surfaces->faces[f];
    const vec3 normal = q->search->faces.normals[f];
    const bool is_own = q->who.kind == PARTY_SOFT && q->who.index == face->body;
    const bool is_facing = q->radius > 0 || vec3_dot(normal, q->outward) < FACING;
    if (is_own && !is_facing) return;
    const vertex_body *body = view->surfaces->bodies[face->body].vertices;
    const triangle t = face_triangle(face, view->positions);
    const double height = vec3_dot(q->point - t.corners[0], normal);
    const double room = vec3_dot(t.corners[0] - view->positions[face->apex], normal);
    if (!(height > -DEEPEST_SHARE * larger(room, 0))) return;
    const triangle_foot foot = triangle_closest(&t, q->point);
    if (!is_own) q->nearest = smaller(q->nearest, foot.distance);
    const bool is_ball = q->radius > 0 && height > 0;
    const double square = foot.distance * foot.distance, beside = square - height * height;
    const double overhang = FACE_OVERHANG * smaller(body->edge, q->girth);
    const double score = is_ball ? square : square + 3 * beside;
    if (is_ball && foot.part == WHOLE_FACE) keep_face(q, f, WHOLE_FACE);
    if (!is_facing || !(score < q->score) || (!is_ball && beside > overhang * overhang)) return;
    if (is_own && is_neighbour(body, face, q->who.part)) return;
    q->score = score;
    q->excess = -height - overhang;
    q->part = is_ball ? foot.part : WHOLE_FACE;
    q->face = is_ball && (foot.part == WHOLE_FACE || foot.part < FIRST_EDGE) ? -1 : f;
}

// A point that is much nearer to a face that it turns from has come in through that one.
static void meet_faces(face_query *q, vec3 velocity, double reach)
{
    q->score = q->nearest = INFINITY;
    q->face = -1;
    const extent box = swept(q->search, EXTENT_EMPTY, q->point, velocity);
    box_tree_query(&q->search->faces.tree, extent_grown(box, reach), try_face, q);
    if (q->face >= 0 && q->excess < q->nearest) keep_face(q, q->face, q->part);
}

static bool has_balls_to_try(const sap_surfaces *surfaces, double radius)
{
    for (int b = 0; b < surfaces->body_count; b++)
        if (radius < GREATEST_BALL * surfaces->bodies[b].vertices->edge) return true;
    return false;
}

void find_probe_contacts(contact_search *s, party who, const rigid_party *rigid, extent near)
{
    const collider *c = &rigid->collider;
    face_query q = {s, who, rigid, .radius = convex_radius(c), .girth = rigid->surface->girth};
    if (!has_balls_to_try(s->view.surfaces, q.radius) || !index_faces(s)) return;
    const double friction = s->view.coupled->obstacles[who.index].friction;
    for (q.who.part = 0; q.who.part < rigid->surface->probe_count; q.who.part++) {
        const rigid_probe *probe = &rigid->surface->probes[q.who.part];
        q.point = place_point(c, probe->place);
        if (extent_square(near, q.point) > q.radius * q.radius) continue;
        q.outward = mat3_apply(c->shape.axes, probe->outward);
        const vec3 velocity = carrier_velocity(s, rigid->carrier, q.point);
        meet_faces(&q, velocity, q.radius + s->horizon * friction * vec3_norm(velocity));
    }
}

void find_crossing_contacts(contact_search *s)
{
    const sap_surfaces *surfaces = s->view.surfaces;
    if (!index_faces(s)) return;
    const double friction = source_friction(&s->view, &(contact_source){.kind = SOURCE_FACE});
    vec3 mean = VEC3_ZERO;
    for (int i = 0; i < surfaces->point_count; i++) mean += s->velocities[i];
    mean /= surfaces->point_count;
    for (int b = 0; b < surfaces->body_count; b++) {
        const soft_surface *body = &surfaces->bodies[b];
        for (const int *v = body->surface; v < body->surface + body->surface_count; v++) {
            face_query q = {s,
                            {PARTY_SOFT, b, *v},
                            NULL,
                            s->view.positions[*v],
                            direction_or_zero(s->faces.vertex_normals[*v]),
                            .girth = body->girths[v - body->surface]};
            const double lift = s->horizon * friction * vec3_norm(s->velocities[*v] - mean);
            meet_faces(&q, s->velocities[*v], body->vertices->margin + lift);
        }
    }
}
