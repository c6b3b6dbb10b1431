// What the two files that read <heat> share.
#ifndef IO_MJCF_HEAT_H
#define IO_MJCF_HEAT_H

#include "src/io/mjcf/mesh_body.h"

typedef struct {
    mesh_body body;
    heat_body_description made;
} heat_reading;

// Widens `width` numbers for each of some vertices, in rising order, to all nodes. The vertices
// are all of the mesh's if they are NULL. NULL if there is no memory.
double *values_at_nodes(const heat_reading *reading, const double *values, int width,
                        const int *vertices, int count, arena *memory);

pb_status read_heat_term(heat_reading *reading, const xml_element *element, heat_term_kind kind);

#endif
