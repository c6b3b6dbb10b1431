// Nested boxes around fixed segments of any lengths.
#ifndef GEOMETRY_MESHING_PLANAR_SEGMENT_TREE_H
#define GEOMETRY_MESHING_PLANAR_SEGMENT_TREE_H

#include "src/base/arena.h"
#include "src/geometry/meshing/planar/segment.h"

typedef struct {
    const segment2 *segments;
    const double *values; // one for each segment, or NULL
    int count;
    int *order;
    struct segment_node *nodes;
} segment_tree;

// Sets the order and the nodes. False if there is no memory.
bool segment_tree_build(segment_tree *tree, arena *memory);

// Calls `visit` for each segment whose box meets this one.
typedef void segment_visitor(void *context, int segment);
void segment_tree_visit(const segment_tree *tree, box2 box, segment_visitor *visit, void *context);

// The least of `most` and of each segment's value plus `slope` times its distance, to within 2%.
double segment_tree_least(const segment_tree *tree, vec2 point, double slope, double most);

#endif
