#include "src/math/fourier.h"

#include "src/math/fftw_choice.h"
#include "src/math/wide.h"

#if HAS_FFTW
#include <fftw3.h>

// By way, and for the columns by direction alone.
struct fourier_plans {
    fftw_plan rows[4], columns[2];
};

static void free_plans(void *object)
{
    const struct fourier_plans *plans = object;
    for (int k = 0; k < 6; k++) {
        fftw_plan plan = k < 4 ? plans->rows[k] : plans->columns[k - 4];
        if (plan) fftw_destroy_plan(plan);
    }
}

// A plan that is measured could differ from run to run, and its bits with it. One with buffers
// would allocate at each use.
static fftw_plan plan_lines(int length, int count, int along, int across, unsigned way,
                            phasor *from, phasor *to)
{
    return fftw_plan_many_dft(1, &length, count, (fftw_complex *)from, NULL, along, across,
                              (fftw_complex *)to, NULL, along, across,
                              way & FOURIER_BACKWARD ? FFTW_BACKWARD : FFTW_FORWARD,
                              FFTW_ESTIMATE | FFTW_NO_BUFFERING | FFTW_DESTROY_INPUT);
}

static bool make_plans(fourier_grid *grid, arena *memory)
{
    struct fourier_plans *plans = grid->plans = ARENA_ZEROED(memory, struct fourier_plans, 1);
    if (!plans || !arena_on_free(memory, free_plans, plans)) return false;
    fftw_make_planner_thread_safe();
    arena scratch = {0};
    phasor *from = ARENA_ARRAY(&scratch, phasor, grid->length);
    phasor *to = ARENA_ARRAY(&scratch, phasor, grid->length);
    bool is_made = from && to;
    for (unsigned way = 0; way < 4 && is_made; way++) {
        const int rows = way & FOURIER_WHOLE ? grid->padded[0] : grid->counts[0];
        plans->rows[way] = plan_lines(grid->padded[1], rows, 1, grid->stride, way, from, to);
        if (way < 2)
            plans->columns[way] =
                plan_lines(grid->padded[0], grid->padded[1], grid->stride, 1, way, from, to);
        is_made = plans->rows[way] && plans->columns[way & FOURIER_BACKWARD];
    }
    arena_free(&scratch);
    return is_made;
}

void fourier_transform(const fourier_grid *grid, unsigned way, phasor *plane, phasor *work)
{
    fftw_plan rows = grid->plans->rows[way], columns = grid->plans->columns[way & FOURIER_BACKWARD];
    const size_t filled = (size_t)grid->counts[0] * (size_t)grid->stride;
    fftw_execute_dft(way & FOURIER_BACKWARD ? columns : rows, (fftw_complex *)plane,
                     (fftw_complex *)work);
    if (way == FOURIER_FORWARD) memset(work + filled, 0, sizeof *work * (grid->length - filled));
    fftw_execute_dft(way & FOURIER_BACKWARD ? rows : columns, (fftw_complex *)work,
                     (fftw_complex *)plane);
}
#else
static bool make_plans(fourier_grid *grid, arena *memory)
{
    (void)memory;
    grid->plans = NULL;
    return true;
}

void fourier_transform(const fourier_grid *grid, unsigned way, phasor *plane, phasor *work)
{
    (void)grid, (void)way, (void)plane, (void)work;
}
#endif

// The least even length from 2 count - 1 on with no prime factor above 5.
static int padded_length(int count)
{
    for (int length = 2 * count;; length += 2) {
        int rest = length;
        for (int factor = 2; factor <= 5; factor++)
            while (rest % factor == 0) rest /= factor;
        if (rest == 1) return length;
    }
}

bool fourier_grid_make(const int counts[2], arena *memory, fourier_grid *grid)
{
    *grid = (fourier_grid){{counts[0], counts[1]},
                           .padded = {padded_length(counts[0]), padded_length(counts[1])}};
    grid->stride = grid->padded[1] + 4; // so that a column does not fall in one set of the cache
    grid->length = (size_t)grid->padded[0] * (size_t)grid->stride;
    return make_plans(grid, memory);
}

// Two products at once.
static inline wide phasors_product(wide a, const phasor *k, wide signs)
{
    const wide b = wide_load(&k->real);
    return wide_multiply_add(a, wide_permute(b, 0, 0, 2, 2),
                             signs * wide_permute(a, 1, 0, 3, 2) * wide_permute(b, 1, 1, 3, 3));
}

void spectrum_multiply(const fourier_grid *grid, phasor *x, const phasor *k, bool is_conjugate)
{
    const wide signs = (is_conjugate ? -1.0 : 1.0) * (wide){-1, 1, -1, 1};
    for (size_t row = 0; row < grid->length; row += (size_t)grid->stride)
        for (size_t i = row; i < row + (size_t)grid->padded[1]; i += 2)
            wide_store(&x[i].real, phasors_product(wide_load(&x[i].real), k + i, signs));
}

// With m(f) = conj z(-f), they are z + m and (z - m) / i.
void spectrum_part(const fourier_grid *grid, phasor *z, phasor *const k[2],
                   phasor *const products[2])
{
    const wide conjugate = {1, -1, 1, -1};
    const int width = grid->padded[1];
    for (int row = 0; row < grid->padded[0]; row++) {
        phasor *opposite = z + fourier_place(grid, -row, 0);
        opposite[width] = opposite[0]; // in the gap between rows
        const size_t first = fourier_place(grid, row, 0);
        for (int j = 0; j < width; j += 2) {
            const size_t i = first + (size_t)j;
            const wide own = wide_load(&z[i].real), pair = wide_load(&opposite[width - j - 1].real);
            const wide mirrored = conjugate * wide_permute(pair, 2, 3, 0, 1), gap = own - mirrored;
            const wide turned = conjugate * wide_permute(gap, 1, 0, 3, 2);
            wide_store(&products[0][i].real, phasors_product(own + mirrored, k[0] + i, -conjugate));
            wide_store(&products[1][i].real, phasors_product(turned, k[1] + i, -conjugate));
        }
    }
}

void spectrum_correlate(const fourier_grid *grid, phasor *sum, const phasor *x, const phasor *k)
{
    for (size_t row = 0; row < grid->length; row += (size_t)grid->stride)
        for (size_t i = row; i < row + (size_t)grid->padded[1]; i += 2)
            wide_store(&sum[i].real,
                       wide_load(&sum[i].real) +
                           phasors_product(wide_load(&x[i].real), k + i, (wide){1, -1, 1, -1}));
}
