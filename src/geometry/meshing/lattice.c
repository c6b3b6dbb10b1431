#include "src/geometry/meshing/lattice.h"

#include "src/math/vec3.h"

// The cells of one interval, square or cube, and of its mirror image. Bit k of a corner is a step
// along the kth axis that is not flat.
typedef struct {
    int dimensions, count;
    int corners[2][20];
} block_cut;

static const block_cut cuts[] = {
    [CELL_SEGMENT] = {1, 1, {{0, 1}, {0, 1}}},
    [CELL_TRIANGLE] = {2, 2, {{0, 1, 3, 0, 3, 2}, {0, 1, 2, 1, 3, 2}}},
    [CELL_QUADRILATERAL] = {2, 1, {{0, 1, 3, 2}, {0, 1, 3, 2}}},
    [CELL_TETRAHEDRON] = {3,
                          5,
                          {{0, 3, 6, 5, 1, 0, 5, 3, 2, 3, 6, 0, 4, 5, 0, 6, 7, 6, 3, 5},
                           {1, 2, 4, 7, 0, 1, 2, 4, 3, 2, 1, 7, 5, 4, 7, 1, 6, 7, 4, 2}}},
};

int lattice_count(double length, double spacing)
{
    return (int)fmin(fmax(round(length / spacing), 1), MOST_MESH_CELLS + 1);
}

static pb_status check_lattice(const lattice *wanted, pb_error *error)
{
    const block_cut *cut = &cuts[wanted->type];
    const int *counts = wanted->counts;
    int dimensions = 0;
    double cells = cut->count;
    for (int axis = 0; axis < 3; axis++) {
        if (counts[axis] <= 0) continue;
        dimensions++;
        cells *= counts[axis];
        const double length = wanted->upper[axis] - wanted->lower[axis];
        if (!(length > 0 && isfinite(length)))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "the mesh's length along %c is %g; it must be positive", "xyz"[axis],
                             length);
    }
    if (dimensions == 0 || dimensions != cut->dimensions || counts[0] < 0 || counts[1] < 0 ||
        counts[2] < 0)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the counts are %d %d %d; these cells need %d of them positive, and none "
                         "negative",
                         counts[0], counts[1], counts[2], cut->dimensions);
    if (cells > MOST_MESH_CELLS)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the mesh would have over %d elements; use a greater spacing or lower "
                         "counts",
                         MOST_MESH_CELLS);
    return PB_OK;
}

static int stride_along(const lattice *wanted, int axis)
{
    return (axis > 0 ? wanted->counts[0] + 1 : 1) * (axis > 1 ? wanted->counts[1] + 1 : 1);
}

static int step_along(const lattice *wanted, int axis, int vertex)
{
    return vertex / stride_along(wanted, axis) % (wanted->counts[axis] + 1);
}

static void place_vertices(const lattice *wanted, cell_mesh *mesh)
{
    for (int v = 0; v < mesh->vertex_count; v++)
        for (int axis = 0; axis < 3; axis++) {
            const int step = step_along(wanted, axis, v), count = wanted->counts[axis];
            const double lower = wanted->lower[axis], upper = wanted->upper[axis];
            // In this form the sides are exact, and opposite bounds give opposite places.
            mesh->vertices[3 * (size_t)v + axis] =
                step == 0       ? lower
                : step == count ? upper
                                : ((count - step) * lower + step * upper) / count;
        }
}

static void cut_blocks(const lattice *wanted, cell_mesh *mesh)
{
    const block_cut *cut = &cuts[wanted->type];
    int offsets[8] = {0};
    for (int axis = 0, bit = 1; axis < 3; axis++) {
        if (wanted->counts[axis] == 0) continue;
        for (int corner = 0; corner < 8; corner++)
            if (corner & bit) offsets[corner] += stride_along(wanted, axis);
        bit *= 2;
    }
    int *next = mesh->cells;
    for (int v = 0; v < mesh->vertex_count; v++) {
        int steps = 0;
        bool is_last = false;
        for (int axis = 0; axis < 3; axis++) {
            const int step = step_along(wanted, axis, v);
            steps += step;
            is_last |= step > 0 && step == wanted->counts[axis];
        }
        for (int k = 0; !is_last && k < cut->count * cell_corners(mesh->type); k++)
            *next++ = v + offsets[cut->corners[steps % 2][k]];
    }
}

static bool name_sides(const lattice *wanted, arena *memory, cell_mesh *mesh)
{
    static const char *const names[] = {"xlow", "xhigh", "ylow", "yhigh", "zlow", "zhigh"};
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2, count = wanted->counts[axis];
        if (count == 0) continue;
        mesh_group *group = &mesh->groups[mesh->group_count++];
        *group = (mesh_group){
            names[side], .vertices = ARENA_ARRAY(memory, int, mesh->vertex_count / (count + 1))};
        if (!group->vertices) return false;
        for (int v = 0; v < mesh->vertex_count; v++)
            if (step_along(wanted, axis, v) == side % 2 * count)
                group->vertices[group->vertex_count++] = v;
    }
    return true;
}

pb_status lattice_mesh(const lattice *wanted, arena *memory, cell_mesh *mesh, pb_error *error)
{
    TRY(check_lattice(wanted, error));
    cell_mesh made = {wanted->type, .vertex_count = 1, .cell_count = cuts[wanted->type].count};
    for (int axis = 0; axis < 3; axis++) {
        made.vertex_count *= wanted->counts[axis] + 1;
        if (wanted->counts[axis]) made.cell_count *= wanted->counts[axis];
    }
    made.vertices = ARENA_ARRAY(memory, double, 3 * made.vertex_count);
    made.cells = ARENA_ARRAY(memory, int, cell_corners(made.type) * made.cell_count);
    made.groups = ARENA_ARRAY(memory, mesh_group, 6);
    if (!made.vertices || !made.cells || !made.groups || !name_sides(wanted, memory, &made))
        return error_no_memory(error);
    place_vertices(wanted, &made);
    cut_blocks(wanted, &made);
    *mesh = made;
    return PB_OK;
}
