#include "src/geometry/point_tree.h"

#include <stdint.h>

#include "src/base/parallel.h"

enum { LEAF_POINTS = 12 };

static void bound_node(const tree_point *points, tree_node *node)
{
    node->lower = node->upper = vec3_load(points[node->first].at);
    for (int i = node->first + 1; i < node->end; i++) {
        const vec3 x = vec3_load(points[i].at);
        node->lower = wide_select(x < node->lower, x, node->lower);
        node->upper = wide_select(x > node->upper, x, node->upper);
    }
}

static void build_node(const point_tree *tree, size_t number)
{
    tree_node *node = &tree->nodes[number];
    bound_node(tree->points, node);
    if (number >= (size_t)tree->first_leaf) return;
    const int middle = node->first + (node->end - node->first) / 2;
    median_part(tree->points, node->first, middle, node->end, node->upper - node->lower);
    tree->nodes[2 * number] = (tree_node){.first = node->first, .end = middle};
    tree->nodes[2 * number + 1] = (tree_node){.first = middle, .end = node->end};
}

typedef struct {
    const point_tree *tree;
    size_t first; // node
} tree_level;

static void build_nodes(const void *context, int first, int end)
{
    const tree_level *level = context;
    for (int k = first; k < end; k++) build_node(level->tree, level->first + (size_t)k);
}

bool point_tree_build(cloud points, int threads, arena *memory, point_tree *tree)
{
    int leaves = 1;
    while (points.count / leaves >= LEAF_POINTS) leaves *= 2;
    *tree = (point_tree){ARENA_ARRAY(memory, tree_point, points.count),
                         ARENA_ARRAY(memory, tree_node, 2 * (size_t)leaves), leaves};
    if (!tree->points || !tree->nodes) return false;
    for (int i = 0; i < points.count; i++) {
        vec3_store(tree->points[i].at, cloud_point(points, i));
        tree->points[i].index = i;
    }
    tree->nodes[1] = (tree_node){.end = points.count};
    for (int first = 1; first <= leaves; first *= 2)
        parallel_for(cloud_threads(points, threads), first, build_nodes,
                     &(tree_level){tree, (size_t)first});
    return true;
}

static double square_to_node(const tree_node *node, vec3 place)
{
    const vec3 within = wide_select(place < node->lower, node->lower,
                                    wide_select(place > node->upper, node->upper, place));
    return vec3_dot(place - within, place - within);
}

static void search_node(const point_tree *tree, int number, vec3 place, nearest_point *best)
{
    if (number >= tree->first_leaf) {
        for (int i = tree->nodes[number].first; i < tree->nodes[number].end; i++) {
            const vec3 offset = vec3_load(tree->points[i].at) - place;
            const double square = vec3_dot(offset, offset);
            if (square < best->square) *best = (nearest_point){tree->points[i].index, square};
        }
        return;
    }
    const int half = 2 * number;
    const double squares[] = {square_to_node(&tree->nodes[half], place),
                              square_to_node(&tree->nodes[half + 1], place)};
    const int near = squares[1] < squares[0];
    if (squares[near] < best->square) search_node(tree, half + near, place, best);
    if (squares[!near] < best->square) search_node(tree, half + !near, place, best);
}

nearest_point point_tree_nearest(const point_tree *tree, vec3 place)
{
    nearest_point best = {0, INFINITY};
    search_node(tree, 1, place, &best);
    return best;
}

int tree_walk_next(tree_walk *walk, vec3 *offset)
{
    const point_tree *tree = walk->tree;
    for (;;) {
        while (walk->next < walk->end) {
            const tree_point *point = &tree->points[walk->next++];
            *offset = vec3_load(point->at) - walk->place;
            if (vec3_dot(*offset, *offset) < walk->square) return point->index;
        }
        if (walk->depth == 0) return -1;
        const int number = walk->stack[--walk->depth];
        const tree_node *node = &tree->nodes[number];
        if (square_to_node(node, walk->place) >= walk->square) continue;
        if (number >= tree->first_leaf) {
            walk->next = node->first;
            walk->end = node->end;
        } else {
            walk->stack[walk->depth++] = 2 * number + 1;
            walk->stack[walk->depth++] = 2 * number;
        }
    }
}
