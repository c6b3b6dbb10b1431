#include "adjoint/sensors/pad/grid.h"

#include "src/math/dense.h"

bool pad_spectra_adjoint(const pad_model *pad, const pad_material *m, pad_spectra spectra_bar,
                         arena *scratch, pad_material *m_bar)
{
    const fourier_grid *grid = &pad->grid;
    phasor *work = ARENA_ARRAY(scratch, phasor, grid->length);
    for (int k = 0; k < SPECTRUM_COUNT; k++) {
        spectra_bar.of[k] = arena_copy(scratch, spectra_bar.of[k], sizeof *work * grid->length);
        if (!work || !spectra_bar.of[k]) return false;
        fourier_transform(grid, FOURIER_BACKWARD | FOURIER_WHOLE, spectra_bar.of[k], work);
    }
    for (int i = 1 - grid->counts[0]; i < grid->counts[0]; i++)
        for (int j = 1 - grid->counts[1]; j < grid->counts[1]; j++) {
            const double x = i * pad->steps[0], y = j * pad->steps[1];
            const size_t at = fourier_place(grid, i, j);
            const phasor radial_bar = spectra_bar.of[SPECTRUM_RADIAL][at];
            const dilation bar = {(radial_bar.real * x + radial_bar.imaginary * y) /
                                      plane_count(pad),
                                  spectra_bar.of[SPECTRUM_NORMAL][at].real / plane_count(pad)};
            dilation_adjoint(pad, m, x * x + y * y, bar, m_bar);
        }
    return true;
}

// The spectrum of the dents' volumes, or of their bulges.
static void dents_transform(const pad_model *pad, const pad_press *press, int which, phasor *plane,
                            phasor *work)
{
    memset(plane, 0, sizeof *plane * fourier_place(&pad->grid, pad->grid.counts[0], 0));
    for (const pad_dent *dent = press->dents; dent < press->dents + press->dent_count; dent++)
        plane[marker_place(pad, dent->marker)].real =
            which == SPECTRUM_RADIAL ? dent->volume : dent->bulge;
    fourier_transform(&pad->grid, FOURIER_FORWARD, plane, work);
}

// A convolution goes back as a correlation.
static bool dents_adjoint(const pad_model *pad, pad_spectra spectra, const pad_press *press,
                          const double *displacements_bar, arena *scratch, const grid_sum_bar *bar)
{
    const fourier_grid *grid = &pad->grid;
    phasor *plane = ARENA_ARRAY(scratch, phasor, grid->length);
    phasor *source = ARENA_ARRAY(scratch, phasor, grid->length);
    phasor *work = ARENA_ARRAY(scratch, phasor, grid->length);
    if (!plane || !source || !work) return false;
    for (int k = 0; k < SPECTRUM_COUNT; k++) {
        memset(plane, 0, sizeof *plane * fourier_place(grid, grid->counts[0], 0));
        const double *u_bar = displacements_bar + 2 * k;
        for (int i = 0; i < grid->counts[0]; i++)
            for (int j = 0; j < grid->counts[1]; j++, u_bar += 3)
                plane[fourier_place(grid, i, j)] =
                    (phasor){u_bar[0], k == SPECTRUM_RADIAL ? u_bar[1] : 0};
        fourier_transform(grid, FOURIER_FORWARD, plane, work);
        if (bar->spectra) {
            dents_transform(pad, press, k, source, work);
            spectrum_correlate(grid, bar->spectra->of[k], plane, source);
        }
        spectrum_multiply(grid, plane, spectra.of[k], true);
        fourier_transform(grid, FOURIER_BACKWARD, plane, work);
        for (int d = 0; d < press->dent_count; d++) {
            pad_dent *dent_bar = &bar->press.dents[d];
            *(k == SPECTRUM_RADIAL ? &dent_bar->volume : &dent_bar->bulge) +=
                plane[marker_place(pad, press->dents[d].marker)].real;
        }
    }
    return true;
}

// Each foot has three rows of moments along x: of its bell times 1, the offset, and its square.
enum { MOMENTS = 3 };

// Returns the cotangent of the shear's weight.
static double foot_adjoint(const pad_model *pad, const pad_material *m, const pad_foot *foot,
                           const double *moments, double *bell, pad_foot *foot_bar,
                           pad_material *m_bar)
{
    const size_t columns = (size_t)pad->grid.counts[1];
    const size_t width = (size_t)wide_padded(2 * pad->grid.counts[1]);
    const double lambda = m->of[PAD_LAMBDA_S], weight = shear_weight(m);
    bell_along(pad, 1, lambda, foot->position[1], bell, 1);
    vec3 sum = VEC3_ZERO, offset_sum = VEC3_ZERO;
    double square_sum = 0;
    for (size_t j = 0; j < columns; j++) {
        const double y = pad->markers[j].position[1] - foot->position[1];
        double along[MOMENTS];
        for (size_t k = 0; k < MOMENTS; k++)
            along[k] = bell[j] * (moments[k * width + j] * foot->drag[0] +
                                  moments[k * width + columns + j] * foot->drag[1]);
        sum += bell[j] * vec3_make(moments[j], moments[columns + j], 0);
        offset_sum += vec3_make(along[1], y * along[0], 0);
        square_sum += along[2] + y * y * along[0];
    }
    foot_bar->drag += weight * sum;
    foot_bar->position += 2 * lambda * weight * offset_sum;
    m_bar->of[PAD_LAMBDA_S] -= weight * square_sum;
    return vec3_dot(sum, foot->drag);
}

static bool feet_adjoint(const pad_model *pad, const pad_material *m, const pad_press *press,
                         const double *displacements_bar, arena *scratch, const grid_sum_bar *bar)
{
    const size_t rows = (size_t)pad->grid.counts[0], columns = (size_t)pad->grid.counts[1];
    const size_t width = (size_t)wide_padded(2 * pad->grid.counts[1]);
    const size_t count = (size_t)press->foot_count;
    double *left = ARENA_ARRAY(scratch, double, MOMENTS *count *rows);
    double *sums_bar = ARENA_ZEROED(scratch, double, rows *width);
    double *moments = ARENA_ZEROED(scratch, double, MOMENTS *count *width);
    double *bell = ARENA_ARRAY(scratch, double, columns);
    if (!left || !sums_bar || !moments || !bell) return false;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++, displacements_bar += 3) {
            sums_bar[i * width + j] = displacements_bar[0];
            sums_bar[i * width + columns + j] = displacements_bar[1];
        }
    for (size_t k = 0; k < count; k++) {
        double *own = left + MOMENTS * k * rows;
        const double place = press->feet[k].position[0];
        bell_along(pad, 0, m->of[PAD_LAMBDA_S], place, own, 1);
        for (size_t i = 0; i < rows; i++) {
            const double x = pad->markers[i * columns].position[0] - place;
            own[rows + i] = x * own[i];
            own[2 * rows + i] = x * x * own[i];
        }
    }
    dense_multiply_add(moments, left, sums_bar, MOMENTS * count, rows, width);
    double weight_bar = 0;
    for (size_t k = 0; k < count; k++)
        weight_bar += foot_adjoint(pad, m, &press->feet[k], moments + MOMENTS * k * width, bell,
                                   &bar->press.feet[k], bar->material);
    shear_weight_adjoint(m, weight_bar, bar->material);
    return true;
}

bool pad_sum_on_grid_adjoint(const pad_model *pad, const pad_material *m, pad_spectra spectra,
                             const pad_press *press, const double *displacements_bar,
                             arena *scratch, const grid_sum_bar *bar)
{
    return (press->dent_count == 0 ||
            dents_adjoint(pad, spectra, press, displacements_bar, scratch, bar)) &&
           (press->foot_count == 0 || feet_adjoint(pad, m, press, displacements_bar, scratch, bar));
}
