#include "src/geometry/meshing/planar/segment_tree.h"

#include "src/geometry/meshing/planar/curve.h"

// Node n has the halves 2n and 2n + 1 of its stretch of the order, and the root is node 1.
struct segment_node {
    box2 box;
    double least; // of the values
    int first, end;
};

enum { LEAF_SEGMENTS = 4 };
#define WORTH_A_LOOK 0.98

static bool is_leaf(const struct segment_node *node)
{
    return node->end - node->first <= LEAF_SEGMENTS;
}

static void fill_node(segment_tree *tree, int at, int first, int end)
{
    struct segment_node *node = &tree->nodes[at];
    *node =
        (struct segment_node){{{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, INFINITY, first, end};
    if (is_leaf(node)) {
        for (int i = first; i < end; i++) {
            node->box = box2_join(node->box, segment2_box(tree->segments[tree->order[i]], 0));
            if (tree->values) node->least = smaller(node->least, tree->values[tree->order[i]]);
        }
        return;
    }
    fill_node(tree, 2 * at, first, (first + end) / 2);
    fill_node(tree, 2 * at + 1, (first + end) / 2, end);
    const struct segment_node *halves = &tree->nodes[2 * at];
    node->box = box2_join(halves[0].box, halves[1].box);
    node->least = smaller(halves[0].least, halves[1].least);
}

bool segment_tree_build(segment_tree *tree, arena *memory)
{
    vec2 *middles = ARENA_ARRAY(memory, vec2, tree->count);
    tree->nodes = ARENA_ARRAY(memory, struct segment_node, tree->count + 2);
    if (!middles || !tree->nodes) return false;
    for (int i = 0; i < tree->count; i++) middles[i] = segment2_at(tree->segments[i], 0.5);
    tree->order = curve_order(middles, tree->count, memory);
    if (tree->order) fill_node(tree, 1, 0, tree->count);
    return tree->order;
}

static void visit_node(const segment_tree *tree, int at, const box2 *box, segment_visitor *visit,
                       void *context)
{
    const struct segment_node *node = &tree->nodes[at];
    if (!box2_meets(node->box, *box)) return;
    if (!is_leaf(node)) {
        visit_node(tree, 2 * at, box, visit, context);
        visit_node(tree, 2 * at + 1, box, visit, context);
        return;
    }
    for (int i = node->first; i < node->end; i++)
        if (box2_meets(segment2_box(tree->segments[tree->order[i]], 0), *box))
            visit(context, tree->order[i]);
}

void segment_tree_visit(const segment_tree *tree, box2 box, segment_visitor *visit, void *context)
{
    visit_node(tree, 1, &box, visit, context);
}

static double least_in(const segment_tree *tree, int at, vec2 point, double slope, double least)
{
    const struct segment_node *node = &tree->nodes[at];
    if (is_leaf(node)) {
        for (int i = node->first; i < node->end; i++) {
            const int k = tree->order[i];
            const double distance = sqrt(segment2_distance_squared(tree->segments[k], point));
            least = smaller(least, tree->values[k] + slope * distance);
        }
        return least;
    }
    const struct segment_node *halves = &tree->nodes[2 * at];
    const double bounds[] = {halves[0].least + slope * box2_distance(halves[0].box, point),
                             halves[1].least + slope * box2_distance(halves[1].box, point)};
    for (int i = 0, half = bounds[1] < bounds[0]; i < 2; i++, half ^= 1)
        if (bounds[half] < WORTH_A_LOOK * least)
            least = least_in(tree, 2 * at + half, point, slope, least);
    return least;
}

double segment_tree_least(const segment_tree *tree, vec2 point, double slope, double most)
{
    return least_in(tree, 1, point, slope, most);
}
