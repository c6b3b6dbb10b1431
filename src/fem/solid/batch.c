#include "src/fem/solid/batch.h"

#include "src/fem/solid/constants.h"
#include "src/math/lanes_rows.h"

// Each kernel is compiled for three corners and for four.
#define FOR_SHAPE(layout, kernel, ...) \
    (solid_is_planar(layout) ? kernel(3, __VA_ARGS__) : kernel(4, __VA_ARGS__))

INLINED triple triple_from_vectors(vec3 vectors[LANES])
{
    exact_lanes columns[3];
    for (int part = 0; part < LANE_PARTS; part++) {
        wide_transpose(vectors + WIDE_LANES * part);
        for (int i = 0; i < 3; i++) columns[i].parts[part] = vectors[WIDE_LANES * part + i];
    }
    return (triple){{lanes_round(columns[0]), lanes_round(columns[1]), lanes_round(columns[2])}};
}

INLINED void triple_to_vectors(triple a, vec3 vectors[LANES])
{
    for (int part = 0; part < LANE_PARTS; part++) {
        wide *rows = vectors + WIDE_LANES * part;
        for (int i = 0; i < 3; i++) rows[i] = lanes_widen(a.at[i]).parts[part];
        rows[3] = VEC3_ZERO;
        wide_transpose(rows);
    }
}

INLINED const int *corners_of(int size, const solid_batch *batch, int k)
{
    return batch->layout->order.corners + (size_t)size * (size_t)(batch->slot + LANES * k);
}

// The processor cannot foresee which vertices come next.
INLINED void prefetch(const solid_batch *batch, const vec3 *first, const vec3 *second)
{
    const int *coming = batch->layout->coming;
    if (!coming) return;
    const int *starts = batch->layout->coming_starts + batch->slot / SOLID_BATCH_SLOTS;
    for (int k = starts[0]; k < starts[1]; k++) {
        __builtin_prefetch(first + coming[k]);
        if (second) __builtin_prefetch(second + coming[k]);
    }
}

// What values differ by along the edge from the first corner to another, less what `base` does.
// The differences are taken in double.
INLINED triple read_edge(int size, const int *corners, int corner, const vec3 *values,
                         const vec3 *base, bool has_base, vec3 mask)
{
    vec3 edges[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const unsigned from = corners[size * lane], to = corners[size * lane + corner];
        edges[lane] = values[to] - values[from];
        if (has_base) edges[lane] -= base[to] - base[from];
        if (size == 3) edges[lane] *= mask;
    }
    return triple_from_vectors(edges);
}

// The sum over the edges of each one's difference times its corner's grad phi^T.
INLINED void spread_edges(int size, const tensor *edges, const tensor *slopes, tensor *gradient)
{
    for (int i = 0; i < 3; i++) {
        triple row = triple_scale(edges->at[0][i], slopes->rows[0]);
        for (int edge = 1; edge + 1 < size; edge++)
            row = triple_scale_add(edges->at[edge][i], slopes->rows[edge], row);
        gradient->rows[i] = row;
    }
}

INLINED void gather(int size, const solid_batch *batch, const vec3 *values, const vec3 *base,
                    bool has_base, tensor *restrict gradients)
{
    const vec3 mask = solid_flatten(batch->layout, vec3_make(1, 1, 1));
    for (int k = 0; k < batch->count; k++) {
        const int *corners = corners_of(size, batch, k);
        tensor edges;
        for (int edge = 0; edge + 1 < size; edge++)
            edges.rows[edge] = read_edge(size, corners, edge + 1, values, base, has_base, mask);
        spread_edges(size, &edges, &batch->slopes[k], &gradients[k]);
    }
}

INLINED void read_shapes(int size, solid_batch *restrict batch)
{
    const solid_layout *layout = batch->layout;
    const vec3 mask = solid_flatten(layout, vec3_make(1, 1, 1));
    const vec3 *rest = batch->instance->rest, *positions = batch->state->positions;
    const lanes factor = lanes_splat(solid_extent_factor(layout));
    for (int k = 0; k < batch->count; k++) {
        const int *corners = corners_of(size, batch, k);
        tensor edges, moves;
        for (int edge = 0; edge + 1 < size; edge++) {
            edges.rows[edge] = read_edge(size, corners, edge + 1, rest, rest, false, mask);
            moves.rows[edge] = read_edge(size, corners, edge + 1, positions, rest, true, mask);
        }
        if (size == 3)
            for (int i = 0; i < 3; i++) edges.at[2][i] = lanes_splat(1 - mask[i]);
        const tensor cofactors = tensor_cofactors(&edges);
        const lanes determinant = triple_dot(cofactors.rows[0], edges.rows[0]);
        const tensor slopes = tensor_scale(1 / determinant, &cofactors);
        tensor_set(&batch->slopes[k], slopes);
        batch->extent[k] = factor * lanes_absolute(determinant);
        spread_edges(size, &moves, &slopes, &batch->displacement[k]);
    }
}

void solid_batch_read(solid_batch *batch, solid_source source, int slot, int end)
{
    const solid_layout *layout = source.instance->layout;
    batch->instance = source.instance, batch->layout = layout, batch->state = source.state;
    batch->slot = slot;
    batch->count = end - slot < SOLID_BATCH_SLOTS ? (end - slot) / LANES : SOLID_BATCH;
    prefetch(batch, source.instance->rest, source.state->positions);
    FOR_SHAPE(layout, read_shapes, batch);
    for (int k = 0; k < batch->count; k++) {
        const int left = layout->order.count - slot - LANES * k;
        if (left < LANES) batch->extent[k] = lanes_where(lanes_first(left), batch->extent[k]);
        batch->weight[k] = batch->extent[k] * solid_batch_constant(batch, k, SOLID_THICKNESS);
    }
}

void solid_batch_read_change(solid_batch *batch)
{
    prefetch(batch, batch->state->previous, NULL);
    FOR_SHAPE(batch->layout, gather, batch, batch->state->positions, batch->state->previous, true,
              batch->change);
}

void solid_batch_gather(const solid_batch *batch, const vec3 *values, tensor *gradients)
{
    prefetch(batch, values, NULL);
    FOR_SHAPE(batch->layout, gather, batch, values, values, false, gradients);
}

INLINED void scatter(int size, const solid_batch *batch, const tensor *matrices,
                     vec3 *restrict values)
{
    const vec3 mask = solid_flatten(batch->layout, vec3_make(1, 1, 1));
    for (int k = 0; k < batch->count; k++) {
        const int *corners = corners_of(size, batch, k);
        vec3 sums[LANES];
        for (int corner = 1; corner < size; corner++) {
            vec3 parts[LANES];
            triple_to_vectors(tensor_apply(&matrices[k], batch->slopes[k].rows[corner - 1]), parts);
            for (int lane = 0; lane < LANES; lane++) {
                if (size == 3) parts[lane] *= mask;
                values[(unsigned)corners[size * lane + corner]] += parts[lane];
                sums[lane] = corner == 1 ? parts[lane] : sums[lane] + parts[lane];
            }
        }
        for (int lane = 0; lane < LANES; lane++)
            values[(unsigned)corners[size * lane]] -= sums[lane];
    }
}

void solid_batch_scatter(const solid_batch *batch, const tensor *matrices, vec3 *values)
{
    prefetch(batch, values, NULL);
    FOR_SHAPE(batch->layout, scatter, batch, matrices, values);
}
