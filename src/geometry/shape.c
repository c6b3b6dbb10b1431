#include "src/geometry/shape.h"

const char *shape_name(shape_type type)
{
    static const char *const names[] = {"plane",     "hfield",   "sphere", "capsule",
                                        "ellipsoid", "cylinder", "box",    "mesh"};
    return names[type];
}

int shape_size_count(shape_type type)
{
    static const int counts[] = {0, 0, 1, 2, 3, 2, 3, 0};
    return counts[type];
}

double shape_radius(shape_type type, vec3 size)
{
    switch (type) {
    case SHAPE_SPHERE: return size[0];
    case SHAPE_CAPSULE: return size[0] + size[1];
    case SHAPE_ELLIPSOID: return larger(size[0], larger(size[1], size[2]));
    case SHAPE_CYLINDER: return hypot(size[0], size[1]);
    case SHAPE_BOX: return vec3_norm(size);
    default: return INFINITY;
    }
}
