// Between a body's rows in a state and what the kernels hold: groups in lanes, or one particle's
// quads.
#ifndef MPM_ROWS_H
#define MPM_ROWS_H

#include "src/math/lanes_rows.h"
#include "src/mpm/bins.h"
#include "src/mpm/material.h"

// One body's rows in a state, or in its cotangent. Those that its material lacks are NULL.
typedef struct {
    double *position, *velocity, *rate, *deformation, *memory;
} body_rows;

static inline body_rows body_rows_in(const mpm_body *body, double *state)
{
    return (body_rows){state + body->loose.position, state + body->loose.velocity,
                       state + body->rate,
                       material_deforms(body->material) ? state + body->deformation : NULL,
                       material_remembers(body->material) ? state + body->memory : NULL};
}

INLINED void strain_read(const body_rows *rows, lane_rows index, strain_state *strain)
{
    if (rows->deformation) lanes_read(rows->deformation, 9, index, strain->deformation.entries);
    if (rows->memory) lanes_read(rows->memory, 1, index, &strain->memory);
}

INLINED void strain_write(const body_rows *rows, lane_rows index, const tensor *deformation,
                          const lanes *memory)
{
    if (rows->deformation) lanes_write(rows->deformation, 9, index, deformation->entries);
    if (rows->memory) lanes_write(rows->memory, 1, index, memory);
}

// The fourth number is zero.
INLINED wide three_load(const double *row)
{
#if HAS_GCC_AVX && !defined(__SANITIZE_ADDRESS__)
    return __builtin_ia32_maskloadpd256((const wide *)row, (wide_mask){-1, -1, -1, 0});
#else
    return (wide){row[0], row[1], row[2], 0};
#endif
}

INLINED void three_store(double *row, wide a)
{
    memcpy(row, &a, sizeof(two_doubles));
    row[2] = a[2];
}

// Of a 3 x 3 matrix that is stored by rows. The fourth number of each is another of its entries.
INLINED void columns_load(const double *matrix, wide columns[3])
{
    for (int j = 0; j < 3; j++) {
        const wide upper =
            __builtin_shufflevector(wide_load(matrix + j), wide_load(matrix + j + 2), 0, 5, 2, 3);
        columns[j] = __builtin_shufflevector(
            upper, j < 2 ? wide_load(matrix + j + 4) : wide_splat(matrix[8]), 0, 1, 6, 3);
    }
}

INLINED void columns_store(double *matrix, const wide columns[3])
{
    wide_to_pairs(matrix, matrix + 6, __builtin_shufflevector(columns[0], columns[1], 0, 4, 2, 6));
    const two_doubles second = __builtin_shufflevector(columns[2], columns[0], 0, 5);
    const two_doubles third = __builtin_shufflevector(columns[1], columns[2], 1, 5);
    memcpy(matrix + 2, &second, sizeof second);
    memcpy(matrix + 4, &third, sizeof third);
    matrix[8] = columns[2][2];
}

// The processor cannot foresee a particle's rows, and a large state is not in the cache.
typedef struct {
    const int *particles;
    const double *position, *velocity, *rate, *deformation, *memory;
} row_lookahead;

// A liquid's rate stands in for its deformation, which saves a test.
INLINED row_lookahead lookahead_of(const body_rows *rows, const int *particles)
{
    return (row_lookahead){particles + LOOKAHEAD,
                           rows->position,
                           rows->velocity,
                           rows->rate,
                           rows->deformation ? rows->deformation : rows->rate,
                           rows->memory};
}

// A short row seldom starts on a line that has not come with its neighbour.
INLINED void row_prefetch(const double *rows, size_t width, size_t row)
{
    if (width > 3) __builtin_prefetch(rows + width * row);
    __builtin_prefetch(rows + width * row + width - 1);
}

// Of the particle that is LOOKAHEAD slots after a batch's particle p. It may be another body's, and
// so past these rows.
INLINED void rows_prefetch(const row_lookahead *ahead, size_t p, bool with_strain)
{
    const size_t row = (unsigned)ahead->particles[p];
    row_prefetch(ahead->position, 3, row);
    row_prefetch(ahead->velocity, 3, row);
    row_prefetch(ahead->rate, 9, row);
    if (!with_strain) return;
    row_prefetch(ahead->deformation, 9, row);
    if (ahead->memory) __builtin_prefetch(ahead->memory + row);
}

#endif
