// A pad's kernels, and the samples on the shapes that it tracks.

#include "adjoint/sensors/pad/kernel.h"
#include "src/geometry/distance.h"
#include "tests/support/differences.h"

static void the_layers_spectrum_has_its_values(void **state)
{
    (void)state;
    assert_close(layer_spectrum(1), 1.22936, 2e-6);
    assert_close(layer_spectrum(0), 0, 0);
    assert_close(1e-9 * layer_spectrum(1e-9), 1.5, 1e-15);
    assert_close(layer_spectrum(0.5), layer_spectrum(nextafter(0.5, 1)), 1e-14);
}

// Hankel's transform of x g(x) is the spectrum again. Its tail of 1 / x is taken out as
// x / (x^2 + 1), whose transform is the modified Bessel function K1(q).
static void the_layers_profile_has_that_spectrum(void **state)
{
    (void)state;
    arena memory = {0};
    const layer_table *table = layer_table_new(&memory);
    const double waves[] = {1, 2}, bessels[] = {0.6019072301972346, 0.1398658818165224},
                 step = 0.004;
    double stretch;
    for (int k = 0; k < 2; k++) {
        double sum = 0;
        for (int i = 1; i < 100000; i++) {
            const double x = i * step, g = layer_profile(table, x, &stretch) / table->tail;
            sum += step * (g - 1 / (x * x + 1)) * x * x * j1(waves[k] * x);
        }
        assert_close(1.5 * (sum + bessels[k]), layer_spectrum(waves[k]), 1e-6);
    }
    assert_close(layer_profile(table, nextafter(LAYER_REACH, 0), &stretch),
                 layer_profile(table, LAYER_REACH, &stretch), 1e-11);
    arena_free(&memory);
}

static void each_kernel_peaks_at_one(void **state)
{
    (void)state;
    arena memory = {0};
    const pad_model pads[] = {{.spacing = 0.002}, {.layer = layer_table_new(&memory)}};
    for (int k = 0; k < 4; k++) {
        const pad_material m = {{1, 1, 3e4, 0, 2, k % 2, 0.003}};
        double peak = 0;
        for (int i = 0; i < 20000; i++)
            peak = larger(peak, 1e-6 * i * dilation_at(&pads[k / 2], &m, 1e-12 * i * i).radial);
        assert_close(peak * PI / 3e4, 1, 1e-7);
    }
    arena_free(&memory);
}

static void kernel_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    pad_material m, m_bar = {0};
    numbers_copy(m.of, x, PAD_PROPERTY_COUNT);
    for (int i = 0; i < 4; i++) {
        const double square = 0.21 * i * i * i;
        const dilation kernel = dilation_at(context, &m, square);
        const double radial_bar = weigh(l, kernel.radial);
        dilation_adjoint(context, &m, square, (dilation){radial_bar, weigh(l, kernel.normal)},
                         &m_bar);
    }
    shear_weight_adjoint(&m, weigh(l, shear_weight(&m)), &m_bar);
    for (int k = 0; k < PAD_PROPERTY_COUNT; k++) x_bar[k] += m_bar.of[k];
}

static void the_kernels_have_their_adjoint(void **state)
{
    (void)state;
    arena memory = {0};
    const pad_model pads[] = {{.spacing = 0.3}, {.layer = layer_table_new(&memory)}};
    const double x[PAD_PROPERTY_COUNT] = {1.2, 0.7, 0.9, 0.6, 2, 0.35, 0.25};
    for (int k = 0; k < 2; k++)
        assert_adjoint(&(adjoint_check){"kernel", kernel_pair, &pads[k], x, .count = COUNT(x)});
    arena_free(&memory);
}

// By the divergence theorem, the sum of a n is zero, and that of a (n . x) / 3 is the volume.
static void samples_cover_each_surface_evenly(void **state)
{
    (void)state;
    enum { SAMPLES = 2000 };
    static surface_sample samples[SAMPLES];
    const double a = 0.3, b = 0.5, c = 0.2, ball = 4 * PI / 3;
    const double volumes[] = {ball * a * a * a, ball * a * a * a + 2 * PI * a * a * b,
                              ball * a * b * c, 2 * PI * a * a * b, 8 * a * b * c};
    for (shape_type type = SHAPE_SPHERE; type <= SHAPE_BOX; type++) {
        const collider target = {{VEC3_ZERO, MAT3_IDENTITY, vec3_make(a, b, c)}, .type = type};
        surface_sample_fill(&target, SAMPLES, samples);
        double volume = 0;
        vec3 closure = VEC3_ZERO;
        for (int k = 0; k < SAMPLES; k++) {
            const vec3 point = sample_place(&target, &samples[k]);
            surface_distance found;
            assert_true(distance_find(&target, point, 1, &found));
            assert_close(found.distance, 0, 1e-12);
            volume += samples[k].area * vec3_dot(found.normal, point) / 3;
            closure += samples[k].area * found.normal;
        }
        assert_close(volume / volumes[type - SHAPE_SPHERE], 1, 5e-4);
        assert_close(vec3_norm(closure) / surface_area(&target), 0, 1e-3);
    }
}

SUITE(sensors, cmocka_unit_test(the_layers_spectrum_has_its_values),
      cmocka_unit_test(the_layers_profile_has_that_spectrum),
      cmocka_unit_test(each_kernel_peaks_at_one), cmocka_unit_test(the_kernels_have_their_adjoint),
      cmocka_unit_test(samples_cover_each_surface_evenly))
