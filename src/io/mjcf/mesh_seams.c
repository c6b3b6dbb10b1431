// Where two children of a body touch, but their meshes do not fit each other.
#include "src/base/sort.h"
#include "src/geometry/triangle.h"
#include "src/io/mjcf/mesh_pieces.h"

// The vertices of the rims, in their order along a direction that no lattice has.
typedef struct {
    const mesh_body *body;
    const cell_mesh *rims; // the boundary's facets; in a mesh of segments, those
    sort_item *items;
    int count;
} seam_sweep;

static double sweep_key(const cell_mesh *mesh, int vertex)
{
    return vec3_dot(SWEEP_DIRECTION, vertex_at(mesh, vertex));
}

static bool sort_rim_vertices(seam_sweep *job, arena *scratch)
{
    const cell_mesh *mesh = &job->body->mesh, *rims = job->rims;
    bool *is_listed = ARENA_ZEROED(scratch, bool, mesh->vertex_count);
    job->items = ARENA_ARRAY(scratch, sort_item, mesh->vertex_count);
    if (!is_listed || !job->items) return false;
    for (int i = 0; i < rims->cell_count * cell_corners(rims->type); i++) {
        const int v = rims->cells[i];
        if (!is_listed[v]) job->items[job->count++] = (sort_item){sweep_key(mesh, v), v};
        is_listed[v] = true;
    }
    return sort_by_key(job->items, job->count, scratch);
}

static double distance_to_rim(const cell_mesh *mesh, const int *corners, int count, vec3 point)
{
    const vec3 a = vertex_at(mesh, corners[0]), b = vertex_at(mesh, corners[1]);
    if (count == 2) {
        const double along = vec3_dot(point - a, b - a) / vec3_dot(b - a, b - a);
        return vec3_norm(point - a - clamp(along, 0, 1) * (b - a));
    }
    const triangle face = {{a, b, vertex_at(mesh, corners[2])}};
    return vec3_norm(triangle_area(&face)) > 0 ? triangle_closest(&face, point).distance : INFINITY;
}

// A vertex of another child than the rim's that lies on it, and is not its corner; or -1.
static int find_stray(const seam_sweep *job, int rim, int source)
{
    const cell_mesh *mesh = &job->body->mesh;
    const int count = cell_corners(job->rims->type), *corners = job->rims->cells + rim * count;
    const double slack = MESH_SLACK * job->body->edge;
    double least = INFINITY, most = -INFINITY;
    for (int k = 0; k < count; k++) {
        least = smaller(least, sweep_key(mesh, corners[k]) - slack);
        most = larger(most, sweep_key(mesh, corners[k]) + slack);
    }
    int first = 0;
    for (int end = job->count; first < end;) {
        const int middle = first + (end - first) / 2;
        if (job->items[middle].key < least)
            first = middle + 1;
        else
            end = middle;
    }
    for (int i = first; i < job->count && job->items[i].key <= most; i++) {
        const int v = job->items[i].index;
        if (job->body->vertex_sources[v] != source && v != corners[0] && v != corners[1] &&
            v != corners[count - 1] &&
            distance_to_rim(mesh, corners, count, vertex_at(mesh, v)) <= slack)
            return v;
    }
    return -1;
}

pb_status mention_open_seam(mesh_body *body)
{
    mjcf_reader *reader = body->reader;
    const bool has_faces = body->mesh.type != CELL_SEGMENT;
    const mesh_boundary *boundary = has_faces ? find_boundary(body) : NULL;
    seam_sweep job = {.body = body, .rims = boundary ? &boundary->facets : &body->mesh};
    if ((has_faces && !boundary) || !sort_rim_vertices(&job, reader->scratch))
        return error_no_memory(reader->report->error);
    for (int rim = 0; rim < job.rims->cell_count; rim++) {
        const int source = body->cell_sources[boundary ? boundary->owners[rim] : rim];
        const int stray = find_stray(&job, rim, source);
        if (stray < 0) continue;
        const xml_element *other = body->sources[source];
        const vec3 point = vertex_at(&body->mesh, stray);
        return element_warning(
            reader->report, body->sources[body->vertex_sources[stray]],
            "its vertex at (%.6g, %.6g, %.6g) lies on the %s at %s:%d, which has "
            "none there, so they are not joined: give both the same vertices "
            "where they meet",
            point[0], point[1], point[2], other->tag, other->file, other->line);
    }
    return PB_OK;
}
