#include "src/geometry/winding.h"

// Triangles count as one dipole from this many of their radii away.
#define FAR_RADII 2.5

#define GRAZING 1e-12

// Seen along z: 1 or -1 where an edge crosses the positive x axis upwards or downwards. The same
// edge run backwards gives exactly the opposite, so no ray slips between two triangles.
static inline wide edge_crossings(wide_vec3 from, wide_vec3 to)
{
    const wide turn = from.x * to.y - from.y * to.x, zero = wide_splat(0);
    const wide_mask starts_above = from.y > 0, ends_above = to.y > 0;
    return wide_select(~starts_above & ends_above & (turn > 0), wide_splat(1), zero) -
           wide_select(starts_above & ~ends_above & (turn < 0), wide_splat(1), zero);
}

static inline wide leaf_crossings(const tree_leaf *leaf, vec3 point)
{
    const wide_vec3 a = wide_vec3_from(leaf->corners[0], point),
                    b = wide_vec3_from(leaf->corners[1], point),
                    c = wide_vec3_from(leaf->corners[2], point);
    const wide turns = edge_crossings(a, b) + edge_crossings(b, c) + edge_crossings(c, a);
    // The volume's sign is round-off for an upright triangle, so heights decide where they can.
    const wide_mask is_above = (a.z > 0) & (b.z > 0) & (c.z > 0);
    const wide_mask may_be_above = (a.z > 0) | (b.z > 0) | (c.z > 0);
    const wide_mask is_ahead = turns * wide_vec3_dot(a, wide_vec3_cross(b, c)) > 0;
    return wide_select(is_above | (may_be_above & is_ahead), turns, wide_splat(0));
}

// Adds the children that a mask marks to the stack, and returns its new height.
static inline int push_children(const tree_node *node, wide_mask marks, int *stack, int count)
{
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        stack[count] = node->children[lane];
        count += marks[lane] & 1;
    }
    return count;
}

int winding_by_ray(const triangle_tree *tree, vec3 point)
{
    wide sum = wide_splat(0);
    int stack[TREE_STACK_SIZE];
    stack[0] = 0;
    for (int count = 1; count > 0;) {
        const int child = stack[--count];
        if (child < 0) {
            sum += leaf_crossings(&tree->leaves[~child], point);
            continue;
        }
        const tree_node *node = &tree->nodes[child];
        const wide_mask is_hit = (node->lower.x <= point[0]) & (node->upper.x >= point[0]) &
                                 (node->lower.y <= point[1]) & (node->upper.y >= point[1]) &
                                 (node->upper.z >= point[2]);
        count = push_children(node, is_hit, stack, count);
    }
    return (int)wide_sum(sum);
}

typedef struct {
    vec3 area, moment; // the moment is the sum of centres times sizes of areas
    double size;
    int first, end; // its triangles
} patch_sums;

static patch_sums leaf_sums(const triangle_tree *tree, int leaf)
{
    patch_sums sums = {.first = WIDE_LANES * leaf, .end = WIDE_LANES * (leaf + 1)};
    for (int i = sums.first; i < sums.end; i++) {
        const triangle t = tree_triangle(tree, i, vec3_make(1, 1, 1));
        const vec3 area = triangle_area(&t);
        sums.area += area;
        sums.moment += vec3_norm(area) * triangle_center(&t);
        sums.size += vec3_norm(area);
    }
    return sums;
}

static double patch_radius(const triangle_tree *tree, const patch_sums *sums, vec3 center)
{
    wide squares = wide_splat(0);
    for (int leaf = sums->first / WIDE_LANES; leaf < sums->end / WIDE_LANES; leaf++)
        for (int k = 0; k < 3; k++) {
            const wide_vec3 apart = wide_vec3_from(tree->leaves[leaf].corners[k], center);
            squares = wide_larger(squares, wide_vec3_dot(apart, apart));
        }
    return sqrt(larger(larger(squares[0], squares[1]), larger(squares[2], squares[3])));
}

// A child that is absent or has no area keeps zeros, and so is never near.
static patch_sums fill_dipoles(const triangle_tree *tree, int node, tree_dipoles *dipoles)
{
    patch_sums all = {0};
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        const int child = tree->nodes[node].children[lane];
        if (!child) continue;
        const patch_sums own =
            child < 0 ? leaf_sums(tree, ~child) : fill_dipoles(tree, child, dipoles);
        all = (patch_sums){all.area + own.area, all.moment + own.moment, all.size + own.size,
                           all.end ? all.first : own.first, own.end};
        if (!(own.size > 0)) continue;
        const vec3 center = own.moment / own.size;
        wide_vec3_set(&dipoles[node].centers, lane, center);
        wide_vec3_set(&dipoles[node].areas, lane, own.area);
        dipoles[node].radii[lane] = patch_radius(tree, &own, center);
    }
    return all;
}

const tree_dipoles *winding_dipoles(const triangle_tree *tree, arena *memory)
{
    tree_dipoles *dipoles = ARENA_ZEROED(memory, tree_dipoles, tree->node_count);
    if (dipoles) (void)fill_dipoles(tree, 0, dipoles);
    return dipoles;
}

// atan2 to 1e-3, and far better for small angles, by a Pade approximant in the first octant.
static inline wide rough_angle(wide y, wide x)
{
    const wide across = wide_absolute(y), along = wide_absolute(x);
    const wide t = wide_smaller(across, along) / (wide_larger(across, along) + 1e-300), s = t * t;
    wide angle = t * (105 + 55 * s) / (105 + s * (90 + 9 * s));
    angle = wide_select(across > along, PI / 2 - angle, angle);
    angle = wide_select(x < 0, PI - angle, angle);
    return wide_select(y < 0, -angle, angle);
}

// Half the solid angles, by Van Oosterom and Strackee's formula.
static inline wide leaf_angles(const tree_leaf *leaf, vec3 point)
{
    const wide_vec3 a = wide_vec3_from(leaf->corners[0], point),
                    b = wide_vec3_from(leaf->corners[1], point),
                    c = wide_vec3_from(leaf->corners[2], point);
    const wide to_a = wide_root(wide_vec3_dot(a, a)), to_b = wide_root(wide_vec3_dot(b, b)),
               to_c = wide_root(wide_vec3_dot(c, c));
    return rough_angle(wide_vec3_dot(a, wide_vec3_cross(b, c)),
                       to_a * to_b * to_c + wide_vec3_dot(a, b) * to_c +
                           wide_vec3_dot(b, c) * to_a + wide_vec3_dot(c, a) * to_b);
}

// Curtains that hang from the gaps to z = -infinity close the surface, and the ray never crosses
// them. Each is a triangle with one corner there, whose solid angle is taken off again.
double winding_of_gaps(const gap_edges *gaps, int count, vec3 point)
{
    wide sum = wide_splat(0);
    for (int g = 0; g < wide_padded(count) / WIDE_LANES; g++) {
        const wide_vec3 a = wide_vec3_from(gaps[g].starts, point);
        const wide_vec3 b = wide_vec3_from(gaps[g].ends, point);
        const wide to_a = wide_root(wide_vec3_dot(a, a)), to_b = wide_root(wide_vec3_dot(b, b));
        const wide across = a.y * b.x - a.x * b.y, margin = GRAZING * to_a * to_b;
        const wide along = (to_a - a.z) * (to_b - b.z) + a.x * b.x + a.y * b.y;
        if (wide_any((wide_absolute(across) <= margin) & (along <= margin))) return NAN;
        sum += rough_angle(across, along);
    }
    return wide_sum(sum) / (2 * PI);
}

double winding_by_angle(const triangle_tree *tree, const tree_dipoles *dipoles, vec3 point)
{
    wide sum = wide_splat(0);
    int stack[TREE_STACK_SIZE];
    stack[0] = 0;
    for (int count = 1; count > 0;) {
        const int child = stack[--count];
        if (child < 0) {
            sum += leaf_angles(&tree->leaves[~child], point);
            continue;
        }
        const tree_dipoles *own = &dipoles[child];
        const wide_vec3 apart = wide_vec3_from(own->centers, point);
        const wide squares = wide_vec3_dot(apart, apart), limits = FAR_RADII * own->radii;
        const wide_mask is_near = squares < limits * limits;
        const wide angles = wide_vec3_dot(apart, own->areas) / (4 * squares * wide_root(squares));
        sum += wide_select(~is_near & (limits > 0), angles, wide_splat(0));
        count = push_children(&tree->nodes[child], is_near, stack, count);
    }
    return wide_sum(sum) / (2 * PI);
}
