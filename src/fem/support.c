#include "src/fem/support.h"

// A motion counts as held if this share of it, measured over the body's extent, meets a pin.
static const double LEAST_HOLD = 1e-7;

// Of the extent, along one edge.
static const double TORN_BEYOND = 1e3;

// The rigid motions that pins resist, as an orthonormal basis: a velocity, and a spin times the
// extent.
typedef struct {
    double basis[6][6];
    int rank;
    unsigned axes; // along which something holds it
} piece_support;

static void add_hold(piece_support *support, vec3 arm, int axis)
{
    support->axes |= 1U << axis;
    if (support->rank == 6) return;
    double *motion = support->basis[support->rank], square = 0;
    vec3_store(motion, vec3_unit(axis));
    vec3_store(motion + 3, vec3_cross(arm, vec3_unit(axis)));
    for (int k = 0; k < 2 * support->rank; k++) { // twice, against cancellation
        const double *known = support->basis[k % support->rank];
        double along = 0;
        for (int i = 0; i < 6; i++) along += known[i] * motion[i];
        for (int i = 0; i < 6; i++) motion[i] -= along * known[i];
    }
    for (int i = 0; i < 6; i++) square += motion[i] * motion[i];
    if (square < LEAST_HOLD * LEAST_HOLD) return;
    for (int i = 0; i < 6; i++) motion[i] /= sqrt(square);
    support->rank++;
}

static pb_status refuse(const fem_body *body, int element, const piece_support *support,
                        load_report *report)
{
    const origin where = body->description->vertices.origin;
    for (int axis = 0; axis < 3; axis++)
        if (!(support->axes >> axis & 1))
            return report_error(report, where,
                                "'%s' is static, but nothing holds the piece with element %d along "
                                "%s: add a <pin>, since contact alone cannot, or make it implicit",
                                where.name, element, AXIS_LABELS[axis]);
    return report_error(
        report, where,
        "'%s' is static, but its pins leave the piece with element %d free to turn: "
        "pin more vertices, or along more axes",
        where.name, element);
}

// `places` has each piece's lowest vertex at first, and then its place among the supports.
static pb_status check_pieces(const fem_body *body, int *places, arena *memory, load_report *report)
{
    const vertex_body *vertices = body->vertices;
    const cell_mesh *mesh = &vertices->description->mesh;
    int count = 0;
    for (int i = 0; i < vertices->count; i++)
        places[i] = places[i] == i ? count++ : places[places[i]];
    piece_support *supports = ARENA_ZEROED(memory, piece_support, count);
    if (!supports) return error_no_memory(report->error);
    const vec3 base = vec3_load(mesh->vertices);
    const int plane = vertices->description->plane;
    for (int k = plane == NO_PLANE ? 0 : -vertices->count; k < vertices->hold_count; k++) {
        const int vertex = k < 0 ? -k - 1 : vertices->holds[k].vertex;
        const vec3 arm = (vec3_load(mesh->vertices + 3 * (size_t)vertex) - base) / body->extent;
        add_hold(&supports[places[vertex]], arm, k < 0 ? plane : vertices->holds[k].axis);
    }
    for (int e = 0; e < mesh->cell_count; e++) {
        const piece_support *own =
            &supports[places[mesh->cells[(size_t)e * cell_corners(mesh->type)]]];
        if (own->axes != 7 || (body->description->kind == FEM_SOLID && own->rank < 6))
            return refuse(body, e, own, report);
    }
    return PB_OK;
}

pb_status check_support(const fem_body *body, load_report *report)
{
    arena memory = {0};
    int *pieces = cell_mesh_pieces(&body->description->vertices.mesh, &memory);
    const pb_status status =
        pieces ? check_pieces(body, pieces, &memory, report) : error_no_memory(report->error);
    arena_free(&memory);
    return status;
}

pb_status check_joints(const fem_body *body, const vec3 *steps, pb_error *error)
{
    const cell_mesh *mesh = &body->description->vertices.mesh;
    const size_t corners = (size_t)cell_corners(mesh->type);
    for (int e = 0; e < mesh->cell_count; e++) {
        const int *own = mesh->cells + corners * (size_t)e;
        for (size_t k = 1; k < corners; k++)
            if (vec3_norm(steps[own[k]] - steps[own[0]]) > TORN_BEYOND * body->extent)
                return error_set(
                    error, PB_ERROR_DIVERGED,
                    "'%s' is static, but nothing holds element %d against its load: look for a "
                    "part that hinges on a vertex or an edge, and check the units",
                    fem_body_name(body), e);
    }
    return PB_OK;
}
