// The convex hull of a set of points: polygons, and the links that a search climbs along.
#ifndef GEOMETRY_HULL_H
#define GEOMETRY_HULL_H

#include "src/base/arena.h"
#include "src/math/vec3.h"

typedef struct {
    int vertex; // at the edge's other end
    int face;   // to the edge's left
} hull_link;

// Face f has corners[first_corners[f]] up to first_corners[f + 1], anticlockwise from outside.
// Vertex v has links[first_links[v]] up to first_links[v + 1].
typedef struct {
    int vertex_count, face_count;
    const vec3 *vertices; // from `center`
    const int *sources;   // each vertex's index among the given points
    const vec3 *normals;  // of the faces: outward, of unit length
    const int *first_corners, *corners, *first_links;
    const hull_link *links;
    vec3 center, extent; // of the bounding box; the extent is half its size
    int seeds[8];        // the farthest vertex towards each corner of that box
} hull;

typedef enum {
    HULL_OK,
    HULL_FLAT,   // the points span no volume, or are not finite
    HULL_FAILED, // qhull found no consistent hull
    HULL_NO_MEMORY
} hull_status;

// `points` holds three numbers each. Faces that are coplanar to single precision become one.
hull_status hull_build(const double *points, int count, arena *memory, hull *result);

// The vertex that is farthest along a direction.
int hull_farthest(const hull *h, vec3 direction);

// Face f as a fan of triangles: for k from 0 to hull_fan_count - 1, the three vertices of one.
static inline int hull_fan_count(const hull *h, int f)
{
    return h->first_corners[f + 1] - h->first_corners[f] - 2;
}

static inline void hull_fan_triangle(const hull *h, int f, int k, int vertices[3])
{
    const int *corners = h->corners + h->first_corners[f];
    vertices[0] = corners[0];
    vertices[1] = corners[k + 1];
    vertices[2] = corners[k + 2];
}

// One bit for each axis along which a direction is positive. It also numbers a box's corners.
static inline int octant_of(vec3 direction)
{
    return (direction[0] > 0) | (direction[1] > 0) << 1 | (direction[2] > 0) << 2;
}

static inline vec3 octant_signs(int octant)
{
    static const vec3 signs[8] = {{-1, -1, -1, 0}, {1, -1, -1, 0}, {-1, 1, -1, 0}, {1, 1, -1, 0},
                                  {-1, -1, 1, 0},  {1, -1, 1, 0},  {-1, 1, 1, 0},  {1, 1, 1, 0}};
    return signs[octant];
}

#endif
