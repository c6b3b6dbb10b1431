// Files of cells: Gmsh (.msh), VTK (.vtk, .vtu), TetGen and Triangle (.node, .ele), and OBJ.
#ifndef IO_MESHES_MESHES_H
#define IO_MESHES_MESHES_H

#include "src/geometry/cell_mesh.h"
#include "src/io/asset/file.h"

#define READ_MESH_EXTENSIONS "msh vtk vtu node ele obj"
#define WRITTEN_MESH_EXTENSIONS "msh vtu obj"

// What becomes of a surface that has quadrilaterals alone. Among other polygons they are cut.
typedef enum { CUT_QUADRILATERALS, KEEP_QUADRILATERALS } quadrilateral_rule;

// Reads the file, in the format of its extension, into the file's arena, which gets the mesh alone.
//
// The mesh has the cells of the highest dimension, at least one, and the vertices that they use,
// both in the file's order. Indices are in range, and coordinates are finite. Cells may be flat or
// inverted: their corners are as the file has them. Repairs are the report's warnings.
pb_status cell_mesh_read(const asset_file *file, quadrilateral_rule rule, cell_mesh *mesh);

// Fails unless cell_mesh_write knows the path's extension: for a check before long work.
pb_status cell_mesh_check_path(const char *path, pb_error *error);

// Writes the mesh and its groups, so that reading gives the same bits. OBJ has no tetrahedra, and
// gets their boundary.
pb_status cell_mesh_write(const cell_mesh *mesh, const char *path, pb_error *error);

#endif
