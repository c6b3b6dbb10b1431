// One particle and its nodes, whole or cut; and one node and its walls.
#include "adjoint/mpm/transfer.h"
#include "adjoint/mpm/walls.h"
#include "src/mpm/rows.h"
#include "tests/support/lane_numbers.h"

#define TOLERANCE (SINGLE_PRECISION ? 1e-5 : 1e-13)

static const lattice GRID = {0.5, 2, {-1, 0, 2}, {20, 20, 20, FIRST_WALL}};
static const double POSITION[3] = {0.13, 0.61, 3.95};

// The same particle in every lane of one group, and a tile with one private node after it.
typedef struct {
    stencils s;
    cut item;
    int of_slot[LANES];
    cut_list cuts;
    quad values[TILE_NODES + 1];
} bench;

static void bench_set(bench *b, const double position[3], uint32_t beyond)
{
    exact_lanes coordinates[3];
    exact_lanes_read(position, 3, (lane_rows){{0}}, coordinates);
    *b = (bench){.item = {.beyond = beyond}};
    const placed_block block =
        block_placed(&GRID, block_key(lattice_first_node(&GRID, vec3_load(position))));
    stencils_find(&block, coordinates, 0, &b->s);
    stencils_multiply(0, &b->s);
    b->cuts = (cut_list){1, &b->item, NULL, beyond ? b->of_slot : NULL};
}

static void bench_fill(bench *b, unsigned seed)
{
    random_stream stream = {seed};
    for (int n = 0; n <= TILE_NODES; n++) b->values[n] = quad_round(draw_rotation(&stream));
}

// A position; a value and an extra number; a gradient.
enum { VALUE = 3, EXTRA = 6, GRADIENT = 7, FIELD_END = 16 };

static void field_from(const bench *b, const double *x, affine_stack fields[BATCH_STACKS])
{
    triple value;
    tensor gradient;
    lanes_fill(value.at, x + VALUE, 3);
    lanes_fill(gradient.entries, x + GRADIENT, 9);
    affine_from_lanes(&b->s, 0, value, lanes_splat(x[EXTRA]), &gradient, fields);
}

static void scatter_from(bench *b, const double *x)
{
    affine_stack fields[BATCH_STACKS];
    field_from(b, x, fields);
    particle_scatter(&(scatter_target){b->values, b->values + TILE_NODES, &b->cuts},
                     cut_numbers_from(&b->cuts, 0), &b->s, 0, affine_of(fields, 0));
}

// Returns the stencils for it.
static stencils source_from(const bench *b, gather_source *source)
{
    stencils s = b->s;
    memcpy(source->nodes, b->values, sizeof(quad) * TILE_NODES);
    source->privates = b->values + TILE_NODES;
    stencils_divert(&b->cuts, 0, 1, &s, source, 1);
    return s;
}

// In the order of the field's numbers, from VALUE on.
static void gather_to(const bench *b, lanes sums[FIELD_END - VALUE])
{
    gather_source source;
    const stencils s = source_from(b, &source);
    stack_sums stacks[STACKS];
    for (int n = 0; n < STACKS; n++) stacks[n] = stack_gather(&s, n, stack_locate(&source, &s, n));
    triple mean;
    tensor moment;
    means_to_lanes(stacks, &mean, &sums[EXTRA - VALUE]);
    moments_to_lanes(stacks, &moment);
    memcpy(sums, &mean, sizeof mean);
    memcpy(sums + GRADIENT - VALUE, &moment, sizeof moment);
}

// The derivative of the sum of w nodes . field by the position. `place` says which of the two pairs
// it is; the other is zero.
static void add_position_bar(const bench *b, const double *x, int place, double *x_bar)
{
    gather_source source;
    const stencils s = source_from(b, &source);
    affine_stack fields[2][BATCH_STACKS] = {0};
    field_from(b, x, fields[place]);
    const stack_nodes nodes = stack_locate(&source, &s, 0);
    const lanes mean = stack_gather(&s, 0, nodes).mean;
    const triple terms = stack_differentiate(&s, 0, (paired_nodes){nodes, fields[0], &mean},
                                             (paired_nodes){nodes, fields[1], &mean});
    for (int axis = 0; axis < 3; axis++)
        x_bar[axis] += GRID.inverse_cell * wide_sum(quad_widen(stack_part(&terms.at[axis], 0)));
}

static void scatter_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    bench b;
    bench_set(&b, x, *(const uint32_t *)context);
    scatter_from(&b, x);
    for (int n = 0; n <= TILE_NODES; n++)
        b.values[n] = quad_round(weigh_wide(l, quad_widen(b.values[n])));

    lanes sums[FIELD_END - VALUE];
    gather_to(&b, sums);
    add_first_lanes(x_bar + VALUE, sums, FIELD_END - VALUE);
    add_position_bar(&b, x, 0, x_bar);
}

// By the position, and by a step along fixed random nodes.
static void gather_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    bench b, along;
    bench_set(&b, x, *(const uint32_t *)context);
    bench_fill(&b, 1);
    bench_fill(&along, 2);
    for (int n = 0; n <= TILE_NODES; n++) b.values[n] += (real)x[3] * along.values[n];
    lanes sums[FIELD_END - VALUE];
    double weights[FIELD_END];
    gather_to(&b, sums);
    for (int i = VALUE; i < FIELD_END; i++) weights[i] = weigh(l, sums[i - VALUE][0]);

    add_position_bar(&b, weights, 1, x_bar);
    memset(b.values, 0, sizeof b.values);
    scatter_from(&b, weights);
    for (int n = 0; n <= TILE_NODES; n++)
        x_bar[3] += wide_sum(quad_widen(b.values[n] * along.values[n]));
}

static const uint32_t CUTS[] = {0, 0x4924924, 0x00ff0f1, (1U << 27) - 1};

static void transfers_match_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    random_stream stream = {6};
    for (size_t k = 0; k < COUNT(CUTS); k++) {
        double x[FIELD_END];
        draw_numbers(&stream, 1, x, FIELD_END);
        memcpy(x, POSITION, sizeof POSITION);
        assert_adjoint(&(adjoint_check){"scatter", scatter_pair, &CUTS[k], x, .count = FIELD_END});
        assert_adjoint(&(adjoint_check){"gather", gather_pair, &CUTS[k], x, .count = 4});
    }
}

static void a_scatter_keeps_mass_and_momentum_even_when_cut(void **state)
{
    (void)state;
    random_stream stream = {7};
    for (size_t k = 0; k < COUNT(CUTS); k++) {
        double x[FIELD_END];
        draw_numbers(&stream, 1, x, FIELD_END);
        bench b;
        bench_set(&b, POSITION, CUTS[k]);
        scatter_from(&b, x);
        wide sum = {0};
        int reached = 0;
        for (int n = 0; n <= TILE_NODES; n++) {
            sum += quad_widen(b.values[n]);
            reached += n < TILE_NODES && b.values[n][3] != 0;
        }
        for (int i = 0; i < 4; i++) assert_close(sum[i], x[VALUE + i], TOLERANCE);
        assert_int_equal(reached, 27 - __builtin_popcount(CUTS[k]));
    }
}

// The second moment of the weights is a quarter of a cell squared, wherever the particle is.
static void a_gather_finds_a_linear_field_exactly(void **state)
{
    (void)state;
    const mat3 slope = {{1, 2, 3}, {-4, 5, 6}, {7, 8, -9}};
    const four_ints corner = lattice_first_node(&GRID, vec3_load(POSITION)) & -BLOCK_SIDE;
    bench b;
    bench_set(&b, POSITION, 0);
    for (int n = 0; n < TILE_NODES; n++) {
        const four_ints node = {n % TILE_SIDE, n / TILE_ROW % TILE_SIDE, n / TILE_PLANE};
        b.values[n] = quad_round(mat3_apply(slope, lattice_position(&GRID, corner + node)));
    }
    lanes sums[FIELD_END - VALUE];
    double rows[9];
    gather_to(&b, sums);
    mat3_to_rows(slope, rows);
    for (int i = 0; i < 3; i++)
        assert_close(sums[i][0], mat3_apply(slope, vec3_load(POSITION))[i], TOLERANCE);
    for (int entry = 0; entry < 9; entry++)
        assert_close(4 / GRID.cell * sums[GRADIENT - VALUE + entry][0], rows[entry],
                     10 * TOLERANCE);
}

static void a_matrix_goes_to_its_columns_and_back(void **state)
{
    (void)state;
    const double matrix[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    double again[10] = {[9] = -1};
    wide columns[3];
    columns_load(matrix, columns);
    columns_store(again, columns);
    for (int entry = 0; entry < 9; entry++) {
        assert_close(columns[entry % 3][entry / 3], matrix[entry], 0);
        assert_close(again[entry], matrix[entry], 0);
    }
    assert_close(again[9], -1, 0);
}

typedef struct {
    wall_type types[WALL_COUNT];
    four_ints node;
} walled_node;

static void walls_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const walled_node *given = context;
    const wall_set walls = {given->types, x + 3, GRID.last_wall};
    const vec3 velocity = vec3_load(x),
               result_bar = weigh_vec3(l, walls_apply(&walls, given->node, velocity));
    vec3_add_to(x_bar, walls_apply_adjoint(&walls, given->node, velocity, result_bar, x_bar + 3));
    x_bar[0] += weigh(l, x[0]); // a node that sticks has no other gradient
}

static void walls_match_differences_on_faces_edges_and_corners(void **state)
{
    (void)state;
    random_stream stream = {8};
    for (int round = 0; round < 300; round++) {
        walled_node given = {0};
        double x[3 + WALL_COUNT];
        draw_numbers(&stream, 1, x, 3);
        for (int w = 0; w < WALL_COUNT; w++) {
            given.types[w] = round % 2 ? WALL_FRICTION : draw_index(&stream, 4);
            x[3 + w] = random_between(&stream, 0.1, 1);
        }
        for (int axis = 0; axis < 3; axis++)
            given.node[axis] = FIRST_WALL + 8 * draw_index(&stream, 3);
        assert_adjoint(&(adjoint_check){"walls", walls_pair, &given, x, .count = COUNT(x)});
    }
}

SUITE(mpm, cmocka_unit_test(transfers_match_differences),
      cmocka_unit_test(a_scatter_keeps_mass_and_momentum_even_when_cut),
      cmocka_unit_test(a_gather_finds_a_linear_field_exactly),
      cmocka_unit_test(a_matrix_goes_to_its_columns_and_back),
      cmocka_unit_test(walls_match_differences_on_faces_edges_and_corners))
