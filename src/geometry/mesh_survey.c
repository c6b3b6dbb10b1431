#include "src/geometry/mesh_survey.h"

#include "src/geometry/meshing/tetrahedra.h"

#define FLAT 1e-14 // a cell's least height over its first edge

typedef struct {
    double least_angle, greatest_angle, least_height;
    vec3 area; // of a surface's cell, along its normal
} cell_shape;

static vec3 corner_of(const cell_mesh *mesh, int cell, int corner)
{
    const int width = cell_corners(mesh->type);
    return vec3_load(mesh->vertices +
                     3 * (size_t)mesh->cells[(size_t)width * cell + corner % width]);
}

static cell_shape surface_shape(const cell_mesh *mesh, int cell)
{
    // That of the diagonals, which for a triangle are two of its sides.
    const vec3 area = 0.5 * vec3_cross(corner_of(mesh, cell, 2) - corner_of(mesh, cell, 0),
                                       corner_of(mesh, cell, 3) - corner_of(mesh, cell, 1));
    cell_shape found = {INFINITY, 0, INFINITY, area};
    for (int k = 0; k < cell_corners(mesh->type); k++) {
        const vec3 at = corner_of(mesh, cell, k + 1);
        const vec3 ahead = corner_of(mesh, cell, k + 2) - at,
                   behind = corner_of(mesh, cell, k) - at;
        const vec3 turn = vec3_cross(ahead, behind);
        const double sine = vec3_dot(turn, area) < 0 ? -vec3_norm(turn) : vec3_norm(turn);
        const double angle =
            atan2(sine, vec3_dot(ahead, behind)) * (180 / PI) + (sine < 0 ? 360 : 0);
        found.least_angle = smaller(found.least_angle, angle);
        found.greatest_angle = larger(found.greatest_angle, angle);
        const double side = larger(vec3_norm(ahead), vec3_norm(behind));
        found.least_height = smaller(found.least_height, side > 0 ? sine / side : 0);
    }
    return found;
}

static cell_shape shape_of(const cell_mesh *mesh, int cell)
{
    if (mesh->type < CELL_TRIANGLE)
        return (cell_shape){NAN, NAN, .least_height = cell_measure(mesh, cell)};
    if (mesh->type != CELL_TETRAHEDRON) return surface_shape(mesh, cell);
    const cell_mesh alone = {mesh->type, mesh->vertex_count, 1, mesh->vertices,
                             .cells = mesh->cells + 4 * (size_t)cell};
    const tetrahedra_quality quality = tetrahedra_measure(&alone);
    return (cell_shape){quality.least_angle, quality.greatest_angle,
                        .least_height = quality.least_height};
}

static void survey_cells(const cell_mesh *mesh, mesh_survey *found)
{
    bool is_planar = false;
    for (int axis = 0; axis < 3; axis++) is_planar |= found->lower[axis] == found->upper[axis];
    vec3 facing = {0};
    for (int cell = 0; cell < mesh->cell_count && is_planar; cell++)
        facing += shape_of(mesh, cell).area;
    found->least_angle = found->greatest_angle = found->least_height = NAN;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        const cell_shape own = shape_of(mesh, cell);
        found->measure += fabs(cell_measure(mesh, cell));
        found->least_angle = fmin(found->least_angle, own.least_angle);
        found->greatest_angle = fmax(found->greatest_angle, own.greatest_angle);
        found->least_height = fmin(found->least_height, fabs(own.least_height));
        found->wide_cells += own.least_angle > 30;
        const double width = vec3_norm(corner_of(mesh, cell, 1) - corner_of(mesh, cell, 0));
        if (own.least_height > FLAT * width && vec3_dot(own.area, facing) >= 0) continue;
        if (found->unsound_cells++ == 0) found->first_unsound = cell;
    }
}

bool mesh_survey_take(const cell_mesh *mesh, arena *scratch, mesh_survey *found)
{
    mesh_boundary boundary;
    cell_mesh edges;
    const int *pieces = cell_mesh_pieces(mesh, scratch);
    if (!pieces || !cell_mesh_boundary(mesh, scratch, &boundary) ||
        !cell_mesh_edges(mesh, scratch, &edges))
        return false;
    *found = (mesh_survey){.boundary_facets = boundary.facets.cell_count,
                           .lower = {INFINITY, INFINITY, INFINITY},
                           .upper = {-INFINITY, -INFINITY, -INFINITY},
                           .shortest_edge = INFINITY};
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++)
        found->pieces += pieces[vertex] == vertex;
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        found->lower[i % 3] = smaller(found->lower[i % 3], mesh->vertices[i]);
        found->upper[i % 3] = larger(found->upper[i % 3], mesh->vertices[i]);
    }
    for (int edge = 0; edge < edges.cell_count; edge++) {
        const double length = cell_measure(&edges, edge);
        found->shortest_edge = smaller(found->shortest_edge, length);
        found->longest_edge = larger(found->longest_edge, length);
        found->mean_edge += length / edges.cell_count;
    }
    survey_cells(mesh, found);
    return true;
}
