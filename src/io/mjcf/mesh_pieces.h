// The meshes that a body's children make, on their way to being one.
#ifndef IO_MJCF_MESH_PIECES_H
#define IO_MJCF_MESH_PIECES_H

#include "src/io/mjcf/mesh_body.h"

// In mean edges: a vertex so near to a shape, a side or a plane is on it.
#define MESH_SLACK 1e-4

// Of unit length, and along no row of any lattice.
#define SWEEP_DIRECTION vec3_normalize(vec3_make(1, sqrt(2), PI))

static inline const char *cell_plural(cell_type type)
{
    static const char *const names[] = {"points", "segments", "triangles", "quadrilaterals",
                                        "tetrahedra"};
    return names[type];
}

static inline vec3 vertex_at(const cell_mesh *mesh, int vertex)
{
    return vec3_load(mesh->vertices + 3 * (size_t)vertex);
}

static inline vec3 cell_centre(const cell_mesh *mesh, int cell)
{
    const size_t corners = (size_t)cell_corners(mesh->type);
    vec3 sum = VEC3_ZERO;
    for (size_t k = 0; k < corners; k++)
        sum += vertex_at(mesh, mesh->cells[(size_t)cell * corners + k]);
    return sum / (double)corners;
}

// In scratch memory.
typedef struct {
    cell_mesh mesh;
    int source;        // the index of its child among the body's
    int *cell_sources; // where several children have made it; or NULL
    pose place;        // in the body's frame
    vec3 scale;
    bool is_given; // its cells are the user's, and not a mesher's
    bool is_loose; // its own vertices are joined too, where they coincide
} mesh_piece;

static inline int piece_cell_source(const mesh_piece *piece, int cell)
{
    return piece->cell_sources ? piece->cell_sources[cell] : piece->source;
}

// A child that is being read.
typedef struct {
    mesh_body *body;
    attributes from;
    double spacing; // [m] 0 if neither it nor the body gives one
} piece_reading;

// ---- mesh_sources.c

void read_mesh_spacing(attributes *from, double *spacing);

// Reads the children that make the mesh, and lists them as the body's sources.
pb_status read_pieces(mesh_body *body, double spacing, mesh_piece **pieces, int *count);

// Fails unless about so many cells fit in memory.
pb_status check_cell_count(const mesh_body *body, const xml_element *element, double count);

// Fails with a mesher's message.
pb_status refuse_meshing(const mesh_body *body, const xml_element *element, const pb_error *cause);

// ---- mesh_given.c, mesh_outlines.c

// Each reads the attributes of its own kind, and ends them all.
pb_status read_given_mesh(piece_reading *job, mesh_piece *piece);
pb_status read_line(piece_reading *job, mesh_piece *piece);
pb_status read_outline(piece_reading *job, mesh_piece *piece);

// ---- mesh_pieces.c

// Takes a piece to the world, with the winding and a type of cell that the body needs.
pb_status settle_piece(mesh_body *body, mesh_piece *piece);

// Takes the cells of another mesh on the same vertices. Groups keep their vertices alone.
void swap_cells(cell_mesh *mesh, const cell_mesh *other);

// For each vertex, the first source that has a cell there. NULL if there is no memory.
int *find_vertex_sources(const mesh_piece *piece, arena *memory);

// For each cell, the last source among those of its corners. NULL if there is no memory.
int *find_cell_sources(const cell_mesh *mesh, const int *vertex_sources, arena *memory);

// ---- mesh_joining.c

// Makes one mesh in the description's memory, with the source of each cell in scratch memory. The
// vertices that no cell has are left out. False if there is no memory.
bool join_pieces(const mesh_body *body, const mesh_piece *pieces, int count, mesh_piece *whole);

// ---- mesh_seams.c

// Warns of the first vertex of one child that lies on another, between that one's vertices.
pb_status mention_open_seam(mesh_body *body);

// ---- mesh_values.c

// Whether an attribute is a list that has this word.
bool lists_word(const xml_element *element, const char *attribute, const char *name);

// A <paint>, or a <shape> that paints.
bool is_paint(const xml_element *element);

// Checks what can be checked of those and of <values> before any property is read.
pb_status check_value_children(mesh_body *body);

#endif
