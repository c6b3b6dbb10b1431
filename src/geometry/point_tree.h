// A k-d tree over points: O(n log n) to build, and about O(log n) to search.
#ifndef GEOMETRY_POINT_TREE_H
#define GEOMETRY_POINT_TREE_H

#include "src/base/arena.h"
#include "src/geometry/median.h"

typedef struct {
    const double *points; // three numbers each
    int count;
} cloud;

static inline vec3 cloud_point(cloud points, int index)
{
    return vec3_load(points.points + 3 * (size_t)index);
}

// Threads gain nothing on a small cloud.
static inline int cloud_threads(cloud points, int threads)
{
    return points.count < 4096 ? 1 : threads;
}

typedef struct {
    vec3 lower, upper;
    int first, end; // its points
} tree_node;

// Node 1 is the root, and node k has the halves 2 k and 2 k + 1. The leaves are the last level.
typedef struct {
    tree_point *points;
    tree_node *nodes;
    int first_leaf;
} point_tree;

// The cloud has a point or more, all finite. False if there is no memory.
bool point_tree_build(cloud points, int threads, arena *memory, point_tree *tree);

typedef struct {
    int index;     // in the cloud
    double square; // of the distance
} nearest_point;

nearest_point point_tree_nearest(const point_tree *tree, vec3 place);

// Goes through the points that are nearer to a place than a radius, always in the same order.
typedef struct {
    const point_tree *tree;
    vec3 place;
    double square; // of the radius
    int next, end; // in the present leaf
    int depth, stack[32];
} tree_walk;

static inline tree_walk tree_walk_begin(const point_tree *tree, vec3 place, double square)
{
    return (tree_walk){tree, place, square, .depth = 1, .stack = {1}};
}

// Gives the next point's index, and that point less the place; or -1 after the last.
int tree_walk_next(tree_walk *walk, vec3 *offset);

#endif
