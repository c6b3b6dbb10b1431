#include "src/geometry/solid_mesh.h"

#include "src/geometry/shell.h"
#include "src/geometry/winding.h"

// Single precision may have turned a slimmer triangle over.
#define SURE_SLIMNESS 1e-5

// A point this share of the mesh's size away from the surface is clear of round-off.
#define CLEARANCE 1e-9

// Past this many, a sum over the gaps costs more than one over the tree.
enum { MOST_LISTED_GAPS = 768 };

enum { MOST_COMPARED_PARTS = 64, PROBE_COUNT = 64 };

// For each part of a triangle, a direction that leads out: the mean of the normals around it,
// weighted by angle (Baerentzen and Aanaes). All are zero where the winding number must decide.
typedef struct triangle_sides {
    float outwards[TRIANGLE_PART_COUNT][3];
} triangle_sides;

typedef struct {
    const shell *shell;
    triangle *triangles;
    vec3 *face_normals, *vertex_normals;
    bool *is_doubtful; // of each vertex: it is on a gap or a sliver
} shell_normals;

static void find_normals(const shell_normals *n)
{
    const shell *s = n->shell;
    for (int t = 0; t < s->triangle_count; t++) {
        const triangle *own = &n->triangles[t];
        const bool is_sliver = triangle_slimness(own) < SURE_SLIMNESS;
        const vec3 area = triangle_area(own);
        const double size = vec3_norm(area);
        n->face_normals[t] = is_sliver ? VEC3_ZERO : area / size;
        for (int k = 0; k < 3; k++) {
            const int vertex = s->vertices[3 * t + k], next = (k + 1) % 3, last = (k + 2) % 3;
            const double cosine = vec3_dot(own->corners[next] - own->corners[k],
                                           own->corners[last] - own->corners[k]);
            n->vertex_normals[vertex] += atan2(size, cosine) * n->face_normals[t];
            if (is_sliver || s->neighbours[3 * t + k] < 0 || s->neighbours[3 * t + last] < 0)
                n->is_doubtful[vertex] = true;
        }
    }
}

// Whether nothing but air can be in front of a triangle.
static bool is_exposed(const shell_normals *n, int t)
{
    const shell *s = n->shell;
    for (int k = 0; k < 3; k++)
        if (n->is_doubtful[s->vertices[3 * t + k]]) return false;
    if (s->part_count == 1) return true;
    if (s->part_count > MOST_COMPARED_PARTS || !s->parts[s->owners[t]].is_closed) return false;
    const extent box = triangle_extent(&n->triangles[t]);
    for (int p = 0; p < s->part_count; p++)
        if (p != s->owners[t] && extents_meet(box, s->parts[p].box)) return false;
    return true;
}

static void store_outward(float outward[3], vec3 direction)
{
    const double size = vec3_norm(direction);
    for (int i = 0; i < 3; i++) outward[i] = size > CLEARANCE ? (float)(direction[i] / size) : 0;
}

static void fill_sides(const shell_normals *n, int t, triangle_sides *sides)
{
    const shell *s = n->shell;
    store_outward(sides->outwards[WHOLE_FACE], n->face_normals[t]);
    for (int k = 0; k < 3; k++) {
        store_outward(sides->outwards[FIRST_CORNER + k], n->vertex_normals[s->vertices[3 * t + k]]);
        store_outward(sides->outwards[FIRST_EDGE + k],
                      n->face_normals[t] + n->face_normals[s->neighbours[3 * t + k]]);
    }
}

static double winding_at(const solid_mesh *mesh, vec3 point)
{
    if (mesh->gap_count > MOST_LISTED_GAPS)
        return fabs(winding_by_angle(mesh->tree, mesh->dipoles, point));
    const double share = winding_of_gaps(mesh->gaps, mesh->gap_count, point);
    return fabs(isnan(share) ? winding_by_angle(mesh->tree, mesh->dipoles, point)
                             : share + winding_by_ray(mesh->tree, point));
}

static bool prepare_gaps(const shell *s, arena *memory, solid_mesh *mesh)
{
    if (s->gap_count == 0) return true;
    mesh->dipoles = winding_dipoles(mesh->tree, memory);
    if (!mesh->dipoles || s->gap_count > MOST_LISTED_GAPS) return mesh->dipoles != NULL;
    const int padded = wide_padded(s->gap_count);
    gap_edges *gaps = ARENA_ARRAY(memory, gap_edges, padded / WIDE_LANES);
    for (int g = 0; gaps && g < padded; g++) {
        const int start = s->gaps[g < s->gap_count ? 2 * g : 0];
        const int end = g < s->gap_count ? s->gaps[2 * g + 1] : start;
        gap_edges *group = &gaps[g / WIDE_LANES];
        wide_vec3_set(&group->starts, g % WIDE_LANES, vec3_load(s->points + 3 * start));
        wide_vec3_set(&group->ends, g % WIDE_LANES, vec3_load(s->points + 3 * end));
    }
    mesh->gaps = gaps;
    return gaps != NULL;
}

// The winding number just behind a closed surface is 1, behind half a sphere 0.8, and behind a
// flat sheet 1/2. It is tried at even steps of area.
static bool encloses_something(const solid_mesh *mesh, const triangle *triangles, int count)
{
    double total = 0, passed = 0, sum = 0;
    for (int t = 0; t < count; t++) total += vec3_norm(triangle_area(&triangles[t]));
    const double clearance = CLEARANCE * vec3_norm(mesh->upper - mesh->lower);
    if (!(total > clearance * vec3_norm(mesh->upper - mesh->lower))) return false;
    for (int t = 0, probe = 0; t < count; t++) {
        const vec3 area = triangle_area(&triangles[t]);
        passed += vec3_norm(area);
        for (; (probe + 0.5) * total < PROBE_COUNT * passed; probe++) {
            const vec3 behind = triangle_center(&triangles[t]) - clearance * vec3_normalize(area);
            sum += smaller(winding_at(mesh, behind), 1);
        }
    }
    return sum > 0.7 * PROBE_COUNT;
}

static solid_mesh_status build_from_shell(const shell *s, arena *memory, arena *scratch,
                                          solid_mesh *mesh)
{
    const int count = s->triangle_count;
    if (count < 3) return SOLID_MESH_EMPTY;
    const shell_normals normals = {
        s, ARENA_ARRAY(scratch, triangle, count), ARENA_ARRAY(scratch, vec3, count),
        ARENA_ZEROED(scratch, vec3, s->point_count), ARENA_ZEROED(scratch, bool, s->point_count)};
    int *order = ARENA_ARRAY(scratch, int, count);
    triangle_tree *tree = ARENA_ARRAY(memory, triangle_tree, 1);
    triangle_sides *sides = ARENA_ZEROED(memory, triangle_sides, count);
    if (scratch->failed || !tree || !sides) return SOLID_MESH_NO_MEMORY;
    for (int t = 0; t < count; t++) normals.triangles[t] = shell_triangle(s, t);
    if (!triangle_tree_build(normals.triangles, count, memory, scratch, tree, order))
        return SOLID_MESH_NO_MEMORY;
    find_normals(&normals);
    for (int t = 0; t < count; t++)
        if (is_exposed(&normals, order[t])) fill_sides(&normals, order[t], &sides[t]);

    *mesh = (solid_mesh){s->box.lower, s->box.upper, 0, s->gap_count, tree, .sides = sides};
    for (int p = 0; p < s->part_count; p++) mesh->volume += s->parts[p].volume;
    if (!prepare_gaps(s, memory, mesh)) return SOLID_MESH_NO_MEMORY;
    return encloses_something(mesh, normals.triangles, count) ? SOLID_MESH_OK : SOLID_MESH_EMPTY;
}

solid_mesh_status solid_mesh_build(const double *points, int point_count, const int *triangles,
                                   int triangle_count, arena *memory, solid_mesh *result)
{
    arena scratch = {0};
    shell s;
    const solid_mesh_status status =
        shell_build(points, point_count, triangles, triangle_count, &scratch, &s)
            ? build_from_shell(&s, memory, &scratch, result)
            : SOLID_MESH_NO_MEMORY;
    arena_free(&scratch);
    return status;
}

solid_mesh_status solid_mesh_from_hull(const hull *h, arena *memory, solid_mesh *result)
{
    arena scratch = {0};
    double *points = ARENA_ARRAY(&scratch, double, 3 * h->vertex_count);
    int *triangles = ARENA_ARRAY(&scratch, int, 3 * h->first_corners[h->face_count]);
    solid_mesh_status status = SOLID_MESH_NO_MEMORY;
    if (points && triangles) {
        int count = 0;
        for (int v = 0; v < h->vertex_count; v++) vec3_store(points + 3 * v, h->vertices[v]);
        for (int f = 0; f < h->face_count; f++)
            for (int k = 0; k < hull_fan_count(h, f); k++)
                hull_fan_triangle(h, f, k, triangles + 3 * count++);
        status = solid_mesh_build(points, h->vertex_count, triangles, count, memory, result);
    }
    arena_free(&scratch);
    return status;
}

bool solid_mesh_contains(const solid_mesh *mesh, vec3 point)
{
    return !wide_any((point < mesh->lower) | (point > mesh->upper)) &&
           winding_at(mesh, point) > 0.5;
}

// A direction d is normal to a part of the scaled mesh where scale * d is normal to the mesh's own.
bool solid_mesh_leads_out(const solid_mesh *mesh, vec3 scale, vec3 point, int closest,
                          const triangle_foot *foot)
{
    const float *outward = mesh->sides[closest].outwards[foot->part];
    const vec3 direction = scale * foot->direction;
    const double along = vec3_dot(direction, vec3_make(outward[0], outward[1], outward[2]));
    // Behind a surface with a hole there may be air.
    if (along * along > SURE_SLIMNESS * SURE_SLIMNESS * vec3_dot(direction, direction) &&
        (along > 0 || mesh->gap_count == 0))
        return along > 0;
    const double clearance = CLEARANCE * vec3_norm(scale * (mesh->upper - mesh->lower));
    const vec3 probe = point + larger(clearance - foot->distance, 0) * foot->direction;
    return !solid_mesh_contains(mesh, vec3_divide(probe, scale));
}
