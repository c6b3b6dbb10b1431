// A particle and its 3 x 3 x 3 nodes, with quadratic B-spline weights. Lengths are in cells: the
// nodes lie at d = -1, 0, 1 on each axis, and the particle at `offset`, within half a cell of 0.
#ifndef MPM_STENCIL_H
#define MPM_STENCIL_H

#include "src/math/lanes_rows.h"
#include "src/math/quad.h"
#include "src/mpm/groups.h"
#include "src/mpm/lattice.h"

// A tile holds the nodes that one block's particles reach.
enum {
    TILE_SIDE = BLOCK_SIDE + 2,
    TILE_ROW = TILE_SIDE,
    TILE_PLANE = TILE_SIDE * TILE_SIDE,
    TILE_NODES = TILE_PLANE * TILE_SIDE
};

static inline int tile_place(four_ints node)
{
    return node[0] + TILE_ROW * node[1] + TILE_PLANE * node[2];
}

// Those of one batch of particles.
typedef struct {
    lanes offsets[3][BATCH];
    lanes weights[3][3][BATCH];  // by axis and node
    lanes products[3][3][BATCH]; // of the weights along z and along y
    int first[BATCH_LANES];      // the place in the tile of the node at (-1, -1, -1)
} stencils;

// One particle's field constant + sum of d_axis slopes_axis over its stencil.
typedef struct {
    quad constant, slopes[3];
} affine_quad;

// The same for a stack. A batch has STACKS of them for each group.
typedef struct {
    lanes constant, slopes[3];
} affine_stack;

enum { BATCH_STACKS = BATCH * STACKS };

// What a gather gives: the sums of w value, and of w (d - offset)_axis value.
typedef struct {
    lanes mean, moments[3];
} stack_sums;

// Of numbers that are not negative.
INLINED wide whole_part(wide a)
{
#ifdef __AVX__
    enum { TOWARDS_ZERO_QUIETLY = 11 };
    return __builtin_ia32_roundpd256(a, TOWARDS_ZERO_QUIETLY);
#else
    return __builtin_convertvector(__builtin_convertvector(a, four_ints), wide);
#endif
}

// A block of particles on the lattice.
typedef struct {
    lattice grid;
    double corner; // its first node's place in a tile that would start where the lattice does
} placed_block;

INLINED placed_block block_placed(const lattice *grid, uint64_t key)
{
    return (placed_block){*grid, tile_place(block_first_node(key))};
}

// For group k.
INLINED void stencils_find(const placed_block *block, const exact_lanes position[3], int k,
                           stencils *s)
{
    wide first[LANE_PARTS];
    for (int axis = 2; axis >= 0; axis--) {
        exact_lanes offset;
        for (int part = 0; part < LANE_PARTS; part++) {
            const wide place = lattice_place(&block->grid, position[axis].parts[part],
                                             wide_splat(block->grid.lower[axis]));
            const wide whole = whole_part(place);
            offset.parts[part] = place - 0.5 - whole;
            first[part] = axis == 2 ? whole : wide_scale_add(TILE_SIDE, first[part], whole);
        }
        const lanes o = s->offsets[axis][k] = lanes_round(offset), half = lanes_splat(0.5);
        s->weights[axis][0][k] = half * (half - o) * (half - o);
        s->weights[axis][1][k] = lanes_multiply_add(-o, o, lanes_splat(0.75));
        s->weights[axis][2][k] = half * (half + o) * (half + o);
    }
    for (int part = 0; part < LANE_PARTS; part++) {
        const four_ints places = __builtin_convertvector(first[part] - block->corner, four_ints);
        memcpy(s->first + LANES * k + WIDE_LANES * part, &places, sizeof places);
    }
}

// Adds the products, which a gather does without.
INLINED void stencils_multiply(int k, stencils *s)
{
    const triple along_y = {{s->weights[1][0][k], s->weights[1][1][k], s->weights[1][2][k]}};
    for (int z = 0; z < 3; z++) {
        const triple row = triple_scale(s->weights[2][z][k], along_y);
        for (int y = 0; y < 3; y++) s->products[z][y][k] = row.at[y];
    }
}

// The particle of a batch that is one part of its stack n.
INLINED int stack_particle(int n, int part)
{
    return LANE_PARTS > 1 ? n / STACKS * LANES + n % STACKS + STACKS * part : n;
}

// A batch's stack n, with each particle's number in all four places of its quad.
INLINED lanes batch_spread(const lanes values[BATCH], int n)
{
    lanes spread = LANE_PARTS > 1 ? stack_spread(&values[n / STACKS], n % STACKS)
                                  : lanes_splat(batch_lane(values, n));
    KEEP_VECTOR(spread);
    return spread;
}

// Of a batch's particle p.
INLINED affine_quad affine_of(const affine_stack fields[BATCH_STACKS], int p)
{
    const affine_stack *own = &fields[LANE_PARTS > 1 ? p / LANES * STACKS + p % STACKS : p];
    const int part = LANE_PARTS > 1 ? p % LANES / STACKS : 0;
    return (affine_quad){stack_part(&own->constant, part),
                         {stack_part(&own->slopes[0], part), stack_part(&own->slopes[1], part),
                          stack_part(&own->slopes[2], part)}};
}

// Group k's field value + gradient (d - offset), whose fourth number is `extra` everywhere.
INLINED void affine_from_lanes(const stencils *s, int k, triple value, lanes extra,
                               const tensor *gradient, affine_stack fields[BATCH_STACKS])
{
    const triple shift =
        tensor_apply(gradient, (triple){{s->offsets[0][k], s->offsets[1][k], s->offsets[2][k]}});
    lanes stacks[STACKS];
    stacks_from_lanes(value.at[0] - shift.at[0], value.at[1] - shift.at[1],
                      value.at[2] - shift.at[2], extra, stacks);
    for (int n = 0; n < STACKS; n++) fields[STACKS * k + n].constant = stacks[n];
    for (int axis = 0; axis < 3; axis++) {
        stacks_from_lanes(gradient->at[0][axis], gradient->at[1][axis], gradient->at[2][axis],
                          LANES_ZERO, stacks);
        for (int n = 0; n < STACKS; n++) fields[STACKS * k + n].slopes[axis] = stacks[n];
    }
}

// These two are its transpose, given one group's sums.
INLINED void means_to_lanes(const stack_sums sums[STACKS], triple *value, lanes *extra)
{
    lanes rows[4];
    stacks_to_lanes((lanes[]){sums[0].mean, sums[1].mean, sums[2].mean, sums[3].mean}, rows);
    *value = (triple){{rows[0], rows[1], rows[2]}};
    *extra = rows[3];
}

INLINED void moments_to_lanes(const stack_sums sums[STACKS], tensor *gradient)
{
    for (int axis = 0; axis < 3; axis++) {
        lanes rows[STACKS];
        for (int n = 0; n < STACKS; n++) rows[n] = sums[n].moments[axis];
        stacks_transpose(rows);
        for (int i = 0; i < 3; i++) gradient->at[i][axis] = rows[i];
    }
}

#endif
