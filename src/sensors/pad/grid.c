#include "src/sensors/pad/grid.h"

#include "src/math/dense.h"

pad_spectra pad_spectra_new(const pad_model *pad, arena *memory)
{
    const size_t length = pad->grid.plans ? pad->grid.length : 0;
    return (pad_spectra){
        {ARENA_ZEROED(memory, phasor, length), ARENA_ZEROED(memory, phasor, length)}};
}

bool pad_spectra_prepare(const pad_model *pad, const pad_material *m, arena *scratch,
                         pad_spectra spectra)
{
    const fourier_grid *grid = &pad->grid;
    phasor *work = ARENA_ARRAY(scratch, phasor, grid->length);
    if (!work) return false;
    for (int k = 0; k < SPECTRUM_COUNT; k++) memset(spectra.of[k], 0, sizeof *work * grid->length);
    for (int i = 1 - grid->counts[0]; i < grid->counts[0]; i++)
        for (int j = 1 - grid->counts[1]; j < grid->counts[1]; j++) {
            const double x = i * pad->steps[0], y = j * pad->steps[1];
            const dilation kernel = dilation_at(pad, m, x * x + y * y);
            const double radial = kernel.radial / plane_count(pad);
            const size_t at = fourier_place(grid, i, j);
            spectra.of[SPECTRUM_RADIAL][at] = (phasor){radial * x, radial * y};
            spectra.of[SPECTRUM_NORMAL][at].real = kernel.normal / plane_count(pad);
        }
    for (int k = 0; k < SPECTRUM_COUNT; k++)
        fourier_transform(grid, FOURIER_FORWARD | FOURIER_WHOLE, spectra.of[k], work);
    return true;
}

// A power of two that makes the bulges as large as the volumes, so that neither is lost in the
// other's round-off.
static double bulge_scale(const pad_press *press)
{
    double volumes = 0, bulges = 0;
    for (const pad_dent *dent = press->dents; dent < press->dents + press->dent_count; dent++) {
        volumes += dent->volume;
        bulges += dent->bulge;
    }
    return isnormal(volumes / bulges) ? ldexp(1, ilogb(volumes / bulges)) : 1;
}

// Both sources are real, so one transform takes the two.
static bool write_dents(const pad_model *pad, pad_spectra spectra, const pad_press *press,
                        arena *scratch, double *displacements)
{
    const fourier_grid *grid = &pad->grid;
    phasor *plane = ARENA_ARRAY(scratch, phasor, grid->length);
    phasor *const sums[] = {ARENA_ARRAY(scratch, phasor, grid->length),
                            ARENA_ARRAY(scratch, phasor, grid->length)};
    if (!plane || !sums[0] || !sums[1]) return false;
    const double scale = bulge_scale(press), unscale = 0.5 / scale;
    memset(plane, 0, sizeof *plane * fourier_place(grid, grid->counts[0], 0));
    for (const pad_dent *dent = press->dents; dent < press->dents + press->dent_count; dent++)
        plane[marker_place(pad, dent->marker)] = (phasor){dent->volume, scale * dent->bulge};
    fourier_transform(grid, FOURIER_FORWARD, plane, sums[0]);
    spectrum_part(grid, plane, spectra.of, sums);
    for (int k = 0; k < SPECTRUM_COUNT; k++)
        fourier_transform(grid, FOURIER_BACKWARD, sums[k], plane);
    for (int i = 0; i < grid->counts[0]; i++) {
        const phasor *radial = sums[SPECTRUM_RADIAL] + fourier_place(grid, i, 0);
        const phasor *normal = sums[SPECTRUM_NORMAL] + fourier_place(grid, i, 0);
        for (int j = 0; j < grid->counts[1]; j++, displacements += 3) {
            displacements[0] = radial[j].real / 2;
            displacements[1] = radial[j].imaginary / 2;
            displacements[2] = unscale * normal[j].real;
        }
    }
    return true;
}

// Neighbours' ratios have a constant ratio. From the nearest marker outwards none is above 1.
void bell_along(const pad_model *pad, int axis, double lambda, double place, double *values,
                size_t stride)
{
    const int count = pad->grid.counts[axis];
    const double step = pad->steps[axis], first = pad->markers->position[axis];
    const int nearest = (int)clamp(floor((place - first) / step + 0.5), 0, count - 1);
    const double offset = first + nearest * step - place;
    const double peak = values[(size_t)nearest * stride] = exp(-lambda * offset * offset);
    const double bend = exp(-2 * lambda * step * step);
    for (int way = -1; way <= 1; way += 2) {
        double value = peak, ratio = exp(-lambda * step * (step + 2 * way * offset));
        for (int i = nearest + way; i >= 0 && i < count; i += way) {
            values[(size_t)i * stride] = value = value < 1e-100 ? 0 : value * ratio;
            ratio *= bend;
        }
    }
}

static bool add_feet(const pad_model *pad, const pad_material *m, const pad_press *press,
                     arena *scratch, double *displacements)
{
    size_t count = 0;
    for (int k = 0; k < press->foot_count; k++) count += wide_any(press->feet[k].drag != 0);
    if (count == 0) return true;
    const size_t rows = (size_t)pad->grid.counts[0], columns = (size_t)pad->grid.counts[1];
    const size_t width = (size_t)wide_padded(2 * pad->grid.counts[1]);
    double *left = ARENA_ARRAY(scratch, double, rows *count);
    double *right = ARENA_ZEROED(scratch, double, count *width);
    double *sums = ARENA_ZEROED(scratch, double, rows *width);
    if (!left || !right || !sums) return false;
    size_t k = 0;
    for (const pad_foot *foot = press->feet; foot < press->feet + press->foot_count; foot++) {
        if (!wide_any(foot->drag != 0)) continue;
        double *row = right + k * width;
        bell_along(pad, 0, m->of[PAD_LAMBDA_S], foot->position[0], left + k++, count);
        bell_along(pad, 1, m->of[PAD_LAMBDA_S], foot->position[1], row, 1);
        const vec3 drag = shear_weight(m) * foot->drag;
        for (size_t j = 0; j < columns; j++) {
            row[columns + j] = row[j] * drag[1];
            row[j] *= drag[0];
        }
    }
    dense_multiply_add(sums, left, right, rows, count, width);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++, displacements += 3) {
            displacements[0] += sums[i * width + j];
            displacements[1] += sums[i * width + columns + j];
        }
    return true;
}

bool pad_sum_on_grid(const pad_model *pad, const pad_material *m, pad_spectra spectra,
                     const pad_press *press, arena *scratch, double *displacements)
{
    if (press->dent_count == 0)
        memset(displacements, 0, sizeof *displacements * 3 * (size_t)pad->marker_count);
    else if (!write_dents(pad, spectra, press, scratch, displacements))
        return false;
    return add_feet(pad, m, press, scratch, displacements);
}
