#include "src/geometry/contact/approach.h"

// Edges whose angle has a smaller square than this add no axis to those of the faces.
static const double PARALLEL = 1e-12;

typedef struct {
    double gap;
    vec3 direction; // in the first box's axes, of any length and sign
    int edges[2];   // the axes of the two edges that it is across, or -1 for a face
} separating_axis;

static void try_faces(vec3 gaps, const vec3 directions[3], separating_axis *best)
{
    for (int i = 0; i < 3; i++)
        if (gaps[i] > best->gap) *best = (separating_axis){gaps[i], directions[i], {-1, -1}};
}

// Lane i is the axis across the first box's edge i and the second's edge j, whose direction is b.
// `others` is the second box's extent along those three.
static void try_edges(vec3 size, vec3 apart, vec3 b, vec3 others, int j, separating_axis *best)
{
    const vec3 next = wide_permute(b, 1, 2, 0, 3), last = wide_permute(b, 2, 0, 1, 3);
    const vec3 own = wide_permute(size, 1, 2, 0, 3) * wide_absolute(last) +
                     wide_permute(size, 2, 0, 1, 3) * wide_absolute(next);
    const vec3 gaps = wide_absolute(vec3_cross(b, apart)) - own - others;
    const vec3 squares = next * next + last * last;
    for (int i = 0; i < 3; i++) {
        if (squares[i] < PARALLEL) continue;
        const double gap = gaps[i] / sqrt(squares[i]);
        if (gap > best->gap) *best = (separating_axis){gap, vec3_cross(vec3_unit(i), b), {i, j}};
    }
}

bool approach_boxes(const collider *const sides[2], double reach, approach *found)
{
    const shape *first = &sides[0]->shape, *second = &sides[1]->shape;
    const vec3 apart = mat3_apply_transposed(first->axes, second->position - first->position);
    const mat3 turn = mat3_multiply(mat3_transpose(first->axes), second->axes);
    const mat3 spread = {wide_absolute(turn.x), wide_absolute(turn.y), wide_absolute(turn.z)};
    const vec3 size = second->size;

    separating_axis best = {.gap = -INFINITY};
    try_faces(wide_absolute(apart) - first->size - mat3_apply(spread, size),
              (vec3[]){vec3_unit(0), vec3_unit(1), vec3_unit(2)}, &best);
    try_faces(wide_absolute(mat3_apply_transposed(turn, apart)) - size -
                  mat3_apply_transposed(spread, first->size),
              (vec3[]){turn.x, turn.y, turn.z}, &best);
    if (best.gap > reach || !isfinite(best.gap)) return false;
    try_edges(first->size, apart, turn.x, size[1] * spread.z + size[2] * spread.y, 0, &best);
    try_edges(first->size, apart, turn.y, size[2] * spread.x + size[0] * spread.z, 1, &best);
    try_edges(first->size, apart, turn.z, size[0] * spread.y + size[1] * spread.x, 2, &best);
    if (best.gap > reach) return false;
    // Apart, the nearest features may be ones that no such axis passes through.
    if (best.gap > 0) return approach_search(sides, reach, found);

    const vec3 direction = vec3_dot(best.direction, apart) < 0 ? -best.direction : best.direction;
    found->normal = mat3_apply(first->axes, vec3_normalize(direction));
    found->distance = best.gap;
    found->tolerance = 1e-13 * convex_pair_scale(sides);
    for (int side = 0; side < 2; side++) {
        const int corner = octant_of(side ? -mat3_apply_transposed(turn, direction) : direction);
        const int edge = best.edges[side];
        found->features[side] =
            edge < 0 ? (feature){1, {corner}} : (feature){2, {corner, corner ^ 1 << edge}};
        found->leans[side] = side_sign(side) * found->normal;
    }
    return true;
}
