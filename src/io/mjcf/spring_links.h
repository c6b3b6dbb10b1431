// Springs along the edges of a body's cells, and across them.
#ifndef IO_MJCF_SPRING_LINKS_H
#define IO_MJCF_SPRING_LINKS_H

#include "src/io/mjcf/mesh_body.h"

// Replaces the body's cells by their edges and the links that `links` names. Each kind becomes a
// part of the mesh: stretch, shear and bend.
pb_status read_spring_links(mesh_body *body, attributes *from);

#endif
