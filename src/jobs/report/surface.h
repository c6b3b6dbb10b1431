// A triangle mesh, made small enough for a page.
#ifndef JOBS_REPORT_SURFACE_H
#define JOBS_REPORT_SURFACE_H

#include <stdio.h>

#include "src/io/asset/mesh.h"

// Writes its record, with points merged until it has `limit` triangles at most. False if there is
// no memory.
bool surface_write(const triangle_mesh *mesh, size_t limit, FILE *stream);

#endif
