// How far the points of one cloud lie from another, as a root mean square [m].
#ifndef GEOMETRY_CLOUD_GAP_H
#define GEOMETRY_CLOUD_GAP_H

#include "src/geometry/point_tree.h"

typedef struct {
    cloud from, to;

    // [m] With 0 a point's distance is that to the nearest point of `to`. Otherwise `to` fills a
    // solid with about this spacing, and the distance is that to the solid's surface.
    double spacing;

    // [m] c in c^2 log(1 + d^2 / c^2), which takes the place of a squared distance; 0 is none.
    double outlier;
    int threads;
} gap_question;

// The solid near a place y, from its points' offsets r = x - y and the nearest one, r0:
//   m = sum w r / sum w,  w = [1 - (|r|^2 - |r0|^2) / R^2]+^3.
// On the face of a half space |m| is 63/256 R, and rises by about 0.7 of a step outwards. It
// falls to zero within the solid, and far outside it is the distance.
typedef struct {
    vec3 mean;     // m
    double weight; // sum w
    double least;  // |r0|^2
} neighbourhood;

typedef struct {
    gap_question asked;
    point_tree tree;       // of `to`
    int *nearest;          // by point of `from`
    double *squares;       // of their distances
    neighbourhood *around; // likewise, for a surface
    double value;
} cloud_gap;

// Each cloud has a point or more. False if there is no memory.
bool cloud_gap_measure(gap_question asked, arena *memory, cloud_gap *gap);

#define SURFACE_REACH 3.0 // R, in spacings
#define SURFACE_DEPTH (63.0 / 256)

static inline double surface_reach(const cloud_gap *gap)
{
    return SURFACE_REACH * gap->asked.spacing;
}

static inline tree_walk neighbourhood_walk(const cloud_gap *gap, int point, double least)
{
    // The factor keeps the nearest point in where R^2 is lost against |r0|^2.
    const double reach = surface_reach(gap);
    return tree_walk_begin(&gap->tree, cloud_point(gap->asked.from, point),
                           (least + reach * reach) * (1 + 1e-15));
}

// The cube root of w.
static inline double neighbour_closeness(const cloud_gap *gap, double least, vec3 offset)
{
    const double reach = surface_reach(gap);
    return larger(1 - (vec3_dot(offset, offset) - least) / (reach * reach), 0);
}

// [m] negative within the solid.
static inline double surface_height(const cloud_gap *gap, const neighbourhood *around)
{
    return vec3_norm(around->mean) - SURFACE_DEPTH * surface_reach(gap);
}

#endif
