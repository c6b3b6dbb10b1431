// What VTK's legacy and XML formats share: the types of numbers, cells, and arrays as groups.
#ifndef IO_MESHES_VTK_CELLS_H
#define IO_MESHES_VTK_CELLS_H

#include "src/io/meshes/draft.h"

// An array of field data with this before its name lists the points of a group.
#define POINT_LIST_PREFIX "points of "

// As either format spells it. Its `bytes` are 0 if it is no type of number.
stored_type vtk_type_named(const char *name);

// Scans numbers that fit an int.
index_list vtk_scan_indices(mesh_draft *draft, int count, stored_type type);

// Cell c has the nodes from ends[c - 1], or 0, up to ends[c]. All have `types[0]` if it is alone.
void vtk_add_cells(mesh_draft *draft, index_list types, index_list ends, index_list nodes);

// Scans an array with a whole number for each point or each cell. Unsigned bytes that are all 0 or
// 1 are the group NAME. Any other array has a group NAME.VALUE for each value, if those are few.
void vtk_scan_groups(mesh_draft *draft, const char *name, stored_type type, bool is_of_cells);

#endif
