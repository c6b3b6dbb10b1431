// What one scanner has before it, and where its rays meet that.
#ifndef SENSORS_SCAN_VIEW_H
#define SENSORS_SCAN_VIEW_H

#include "src/rigid/attachment.h"
#include "src/sensors/posed.h"
#include "src/sensors/scan/model.h"

typedef struct {
    collider collider;
    vec3 center, offset; // of its bounding ball: in the world, and in the site's frame
    double radius;       // [m] infinite for a plane
    int tree, geom;
} ray_target;

typedef struct {
    const scanner *scanner;
    pose eye;
    posed_tree *trees; // the rigid bodies, and then the scanner's ghosts
    ray_target *targets;
    int target_count;
} scanner_view;

typedef struct {
    ray ray;         // in the world, from the near end of the range
    ray_hit hit;     // a miss is at the far end
    int target;      // -1 for a miss
    double distance; // as it is read
} sighted_ray;

// Rays pass through the geoms of the site's own body.
pb_status view_compute(const scanner *own, const posed_tree *rigid, const observed_solver *ghosts,
                       arena *memory, scanner_view *view, pb_error *error);

// Returns the bundle's count of rays.
int view_cast_bundle(const scanner_view *view, int bundle, sighted_ray seen[BUNDLE_RAYS]);

#endif
