// <shape>: the solids that bodies of particles and targets are made of.
#ifndef IO_MJCF_SHAPES_H
#define IO_MJCF_SHAPES_H

#include "src/geometry/sample.h"
#include "src/io/mjcf/reader.h"

// Of particles, in cells of the grid.
#define USUAL_SPACING 0.64

// Reads `spacing`, `sampling` and `seed` over the values that are there.
void read_sampling(attributes *from, sampling *how);

// Reads the type, size and pose within `frame`, and leaves the element open.
void read_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part);

// The same, and `combine`.
void read_combined_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part);

// Fills the region that the <shape> children of an element make. Other children are passed over.
// There is a point or more, and they lie in the description's memory.
pb_status read_shape_points(mjcf_reader *reader, const xml_element *parent, sampling how,
                            point_cloud *cloud);

// The same for shapes that have been read, into the reader's scratch memory.
pb_status fill_shapes(mjcf_reader *reader, const xml_element *parent, region whole, sampling how,
                      point_cloud *cloud);

#endif
