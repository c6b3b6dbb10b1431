// A solid made of shapes, each of which acts on what those before it have made.
#ifndef GEOMETRY_REGION_H
#define GEOMETRY_REGION_H

#include "src/geometry/distance.h"

typedef enum { COMBINE_ADD, COMBINE_SUBTRACT, COMBINE_INTERSECT, COMBINE_NOTHING } combination;

typedef struct {
    combination combine;
    collider form;          // a bounded primitive, or a mesh of size 1 with its `solid`
    const double *vertices; // of a mesh
    int vertex_count;
    vec3 lower, upper; // its bounds in its own frame
    double volume;     // [m^3]; that of a mesh is checked, since its parts may overlap
    double margin;     // [m] it holds all that is this near its form; the volume is then unused
} region_part;

typedef struct {
    const region_part *parts;
    int count;
} region;

enum { NO_PART = -1 };

// Sets the bounds.
void region_part_bound(region_part *part);

bool region_part_holds(const region_part *part, vec3 point);

// The greatest product of a direction with a point of the part.
double region_part_reach(const region_part *part, vec3 direction);

// The last part that adds the point, or NO_PART if the point is not in the region.
int region_owner(region whole, vec3 point);

// [m] to the nearest surface of a part. All points nearer than that have the same owner, unless a
// mesh has gaps.
double region_clearance(region whole, vec3 point);

// False only if a part owns no point of a ball.
bool region_may_own(region whole, int part, vec3 centre, double radius);

// The way out from a point of the region, if one is found within `reach` [m].
// Seams between parts are passed over. The distance is negative.
bool region_find_surface(region whole, vec3 point, double reach, surface_distance *found);

// [m^3] Exact where no parts meet, and otherwise to about one part in a thousand.
double region_volume(region whole);

#endif
