// A solid made of shapes, each of which acts on what those before it have made.
#ifndef GEOMETRY_REGION_H
#define GEOMETRY_REGION_H

#include "src/geometry/shape.h"

typedef enum { COMBINE_ADD, COMBINE_SUBTRACT, COMBINE_INTERSECT, COMBINE_NOTHING } combination;

typedef struct {
    combination combine;
    shape_type type; // bounded
    shape placed;
    vec3 lower, upper; // its bounds in its own frame
    double volume;     // [m^3]
} region_part;

typedef struct {
    const region_part *parts;
    int count;
} region;

enum { NO_PART = -1 };

// Sets the bounds of a primitive.
void region_part_bound(region_part *part);

bool region_part_holds(const region_part *part, vec3 point);

// The greatest product of a direction with a point of the part.
double region_part_reach(const region_part *part, vec3 direction);

// The last part that adds the point, or NO_PART if the point is not in the region.
int region_owner(region whole, vec3 point);

// [m^3] Exact where no parts meet, and otherwise to about one part in a thousand.
double region_volume(region whole);

#endif
