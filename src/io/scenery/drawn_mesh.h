// A body on a mesh as something to draw, whichever solver moves it. A model lists these at load.
#ifndef IO_SCENERY_DRAWN_MESH_H
#define IO_SCENERY_DRAWN_MESH_H

#include <stdint.h>

#include "pullback/model.h"
#include "src/geometry/cell_mesh.h"

enum { WIDEST_QUANTITY = 9 };

// Values at the vertices or in the cells, which a field holds.
typedef struct {
    const char *name;
    pb_field field;
    int width; // numbers in one value
    bool is_of_cells;
    bool has_history; // it does not follow from the fields of the state
    const int *rows;  // the field's value that each has, or -1 for zero; NULL where they go in turn
    int run;          // how many in turn share a value; 0 if all do
} mesh_quantity;

typedef struct drawn_mesh drawn_mesh;
struct drawn_mesh {
    pb_mesh shown;  // to users
    cell_mesh mesh; // at rest, with linear cells over all the vertices
    double color[4];
    const drawn_mesh *carrier;       // the body whose skin this is, or NULL
    const struct embedding *binding; // of a skin
    const uint8_t *is_pinned;        // of each vertex, or NULL

    // These fields are -1 where there is none. A body that cannot move has only its rest.
    pb_field position, velocity, rest;
    pb_field state; // without which a motion cannot show it
    const mesh_quantity *quantities;
    size_t quantity_count;
};

// Fills the model's list. False if there is no memory.
bool drawn_meshes_list(pb_model *model);

// NULL if the mesh has none of that name.
const mesh_quantity *mesh_quantity_named(const drawn_mesh *of, const char *name);

// The first number of a vertex's or cell's value, given the field's values.
static inline const double *quantity_at(const mesh_quantity *of, const double *values, size_t item)
{
    static const double zeros[WIDEST_QUANTITY];
    if (of->rows && of->rows[item] < 0) return zeros;
    const size_t row = of->rows ? (size_t)of->rows[item] : of->run ? item / (size_t)of->run : 0;
    return values + row * (size_t)of->width;
}

#endif
