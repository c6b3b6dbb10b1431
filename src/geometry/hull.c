#include "src/geometry/hull.h"

#include <libqhull_r/qhull_ra.h>

// Points that are thinner than this share of their length are flat: files round to 6e-8 of it.
static const double FLATNESS = 1e-6;

// Up to this many vertices, trying all is faster than climbing.
enum { FEW_VERTICES = 12 };

static int farthest_of_all(const vec3 *points, int count, vec3 direction)
{
    int best = 0;
    double most = vec3_dot(points[0], direction);
    for (int i = 1; i < count; i++) {
        const double along = vec3_dot(points[i], direction);
        best = along > most ? i : best;
        most = larger(along, most);
    }
    return best;
}

int hull_farthest(const hull *h, vec3 direction)
{
    if (h->vertex_count <= FEW_VERTICES)
        return farthest_of_all(h->vertices, h->vertex_count, direction);
    int best = h->seeds[octant_of(direction)];
    double most = vec3_dot(h->vertices[best], direction);
    for (int from = -1; from != best;) {
        from = best;
        for (int k = h->first_links[from]; k < h->first_links[from + 1]; k++) {
            const double along = vec3_dot(h->vertices[h->links[k].vertex], direction);
            best = along > most ? h->links[k].vertex : best;
            most = larger(along, most);
        }
    }
    return best;
}

// Takes out the longest direction three times, and compares the last length with the first.
static bool has_volume(const double *points, int count)
{
    vec3 axes[3] = {VEC3_ZERO, VEC3_ZERO, VEC3_ZERO};
    double lengths[3] = {0};
    for (int k = 0; k < 3; k++)
        for (int i = 1; i < count; i++) {
            vec3 offset = vec3_load(points + 3 * i) - vec3_load(points);
            for (int j = 0; j < k; j++) offset = vec3_reject(offset, axes[j]);
            const double length = vec3_norm(offset);
            if (!isfinite(length)) return false;
            if (length <= lengths[k]) continue;
            lengths[k] = length;
            axes[k] = offset / length;
        }
    return lengths[2] > FLATNESS * lengths[0];
}

static void measure_box(const double *points, int count, hull *h)
{
    vec3 low = vec3_load(points), high = low;
    for (int i = 1; i < count; i++) {
        const vec3 point = vec3_load(points + 3 * i);
        low = wide_select(point < low, point, low);
        high = wide_select(point > high, point, high);
    }
    h->center = (low + high) / 2;
    h->extent = (high - low) / 2;
}

// Numbers the hull's vertices in the order of the points. `numbers` starts as zeros.
static bool read_vertices(qhT *qh, const double *points, int *numbers, arena *memory, hull *h)
{
    vec3 *vertices = ARENA_ARRAY(memory, vec3, qh->num_vertices);
    int *sources = ARENA_ARRAY(memory, int, qh->num_vertices);
    if (!vertices || !sources) return false;
    for (const vertexT *v = qh->vertex_list; v->next; v = v->next)
        numbers[qh_pointid(qh, v->point)] = 1;
    for (int i = 0; i < qh->num_points; i++) {
        if (!numbers[i]) continue;
        numbers[i] = h->vertex_count++;
        sources[numbers[i]] = i;
        vertices[numbers[i]] = vec3_load(points + 3 * i) - h->center;
    }
    h->vertices = vertices;
    h->sources = sources;
    return true;
}

// Sorts a face's corners anticlockwise about `outward`, and returns its normal.
static vec3 order_corners(const hull *h, vec3 outward, int *corners, int count)
{
    vec3 middle = VEC3_ZERO, area = VEC3_ZERO;
    for (int i = 0; i < count; i++) middle += h->vertices[corners[i]] / (double)count;
    const vec3 x = h->vertices[corners[0]] - middle, y = vec3_cross(outward, x);
    for (int i = 2; i < count; i++) {
        const int corner = corners[i];
        const vec3 offset = h->vertices[corner] - middle;
        int at = i;
        for (; at > 1; at--) {
            const vec3 before = h->vertices[corners[at - 1]] - middle;
            const bool is_late = vec3_dot(offset, y) < 0, is_before_late = vec3_dot(before, y) < 0;
            const bool is_turned = vec3_dot(vec3_cross(before, offset), outward) > 0;
            if (is_late == is_before_late ? is_turned : is_late) break;
            corners[at] = corners[at - 1];
        }
        corners[at] = corner;
    }
    for (int i = 0; i < count; i++)
        area += vec3_cross(h->vertices[corners[i]] - middle,
                           h->vertices[corners[(i + 1) % count]] - middle);
    return vec3_dot(area, outward) > 0 ? vec3_normalize(area) : outward;
}

static bool read_faces(qhT *qh, const int *numbers, arena *memory, hull *h)
{
    int total = 0;
    for (const facetT *f = qh->facet_list; f->next; f = f->next)
        total += qh_setsize(qh, f->vertices);
    int *first = ARENA_ZEROED(memory, int, qh->num_facets + 1);
    int *corners = ARENA_ZEROED(memory, int, total);
    vec3 *normals = ARENA_ARRAY(memory, vec3, qh->num_facets);
    if (!first || !corners || !normals) return false;
    for (const facetT *f = qh->facet_list; f->next; f = f->next) {
        const int face = h->face_count++, count = qh_setsize(qh, f->vertices);
        for (int i = 0; i < count; i++)
            corners[first[face] + i] =
                numbers[qh_pointid(qh, SETelemt_(f->vertices, i, vertexT)->point)];
        const vec3 outward = vec3_make(f->normal[0] / h->extent[0], f->normal[1] / h->extent[1],
                                       f->normal[2] / h->extent[2]);
        normals[face] = order_corners(h, vec3_normalize(outward), corners + first[face], count);
        first[face + 1] = first[face] + count;
    }
    h->first_corners = first;
    h->corners = corners;
    h->normals = normals;
    return true;
}

static bool link_vertices(hull *h, arena *memory)
{
    const int total = h->first_corners[h->face_count];
    int *first = ARENA_ZEROED(memory, int, h->vertex_count + 1);
    hull_link *links = ARENA_ARRAY(memory, hull_link, total);
    if (!first || !links) return false;
    for (int k = 0; k < total; k++) first[h->corners[k]]++;
    for (int v = 0; v < h->vertex_count; v++) first[v + 1] += first[v];
    for (int f = 0; f < h->face_count; f++) {
        const int start = h->first_corners[f], end = h->first_corners[f + 1];
        for (int k = start; k < end; k++)
            links[--first[h->corners[k]]] = (hull_link){h->corners[k + 1 < end ? k + 1 : start], f};
    }
    h->first_links = first;
    h->links = links;
    for (int octant = 0; octant < 8; octant++)
        h->seeds[octant] = farthest_of_all(h->vertices, h->vertex_count, octant_signs(octant));
    return true;
}

// Qhull sees the points stretched to the cube of half side 1, and writes its complaints to `log`.
// Where merging faces defeats it, a second try keeps all that round-off can tell apart.
static hull_status run_qhull(const double *points, double *stretched, int *numbers, int count,
                             FILE *log, arena *memory, hull *h)
{
    for (int i = 0; i < 3 * count; i++)
        stretched[i] = (points[i] - h->center[i % 3]) / h->extent[i % 3];
    char commands[][16] = {"qhull C-1e-6", "qhull Q12"};
    hull_status status = HULL_FAILED;
    for (int attempt = 0; attempt < 2 && status == HULL_FAILED; attempt++) {
        qhT qh;
        qh_zero(&qh, log);
        const int code = qh_new_qhull(&qh, 3, count, stretched, 0, commands[attempt], NULL, log);
        if (code == qh_ERRmem) status = HULL_NO_MEMORY;
        if (code == qh_ERRnone) {
            const bool is_read = read_vertices(&qh, points, numbers, memory, h) &&
                                 read_faces(&qh, numbers, memory, h) && link_vertices(h, memory);
            status = is_read ? HULL_OK : HULL_NO_MEMORY;
        }
        int blocks_left, bytes_left;
        qh_freeqhull(&qh, !qh_ALL);
        qh_memfreeshort(&qh, &blocks_left, &bytes_left);
    }
    return status;
}

hull_status hull_build(const double *points, int count, arena *memory, hull *result)
{
    *result = (hull){0};
    if (count < 4 || !has_volume(points, count)) return HULL_FLAT;
    measure_box(points, count, result);
    double *stretched = malloc(3 * sizeof *stretched * (size_t)count);
    int *numbers = calloc(count, sizeof *numbers);
    char *complaints = NULL;
    size_t length = 0;
    FILE *log = open_memstream(&complaints, &length);
    const hull_status status = stretched && numbers && log ? run_qhull(points, stretched, numbers,
                                                                       count, log, memory, result)
                                                           : HULL_NO_MEMORY;
    if (log) (void)fclose(log);
    free(complaints);
    free(numbers);
    free(stretched);
    return status;
}
