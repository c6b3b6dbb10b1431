#include "src/sensors/pad/layer.h"

#include "src/math/quadrature.h"
#include "src/math/vec3.h"

// S is below 1e-15 past the last panel, and J1 turns by at most 4 radians in one.
enum { PANELS = 44, PANEL_POINTS = 8 };
#define PANEL_WIDTH 0.5

// The difference cancels at small q, where its series does not.
double layer_spectrum(double q)
{
    if (q == 0) return 0;
    if (q > 0.5) return 2 * q * q / (sinh(2 * q) - 2 * q);
    double sum = 0, term = 1;
    for (int k = 4; k < 24; k += 2) {
        sum += term;
        term *= 4 * q * q / (k * (k + 1));
    }
    return 1.5 / (q * sum);
}

double layer_profile(const layer_table *table, double x, double *stretch)
{
    if (x >= LAYER_REACH) {
        *stretch = -2 * table->tail / (x * x);
        return table->tail / (x * x);
    }
    const double width = LAYER_REACH / LAYER_INTERVALS;
    const int k = (int)(x / width);
    const double t = x / width - k, rise = table->values[k + 1] - table->values[k];
    const double first = width * table->slopes[k], last = width * table->slopes[k + 1];
    const double square = 3 * rise - 2 * first - last, cube = first + last - 2 * rise;
    *stretch = x * (first + t * (2 * square + 3 * t * cube)) / width;
    return table->values[k] + t * (first + t * (square + t * cube));
}

// d(J1(q x) / x) / dx = (q J0(q x) - 2 J1(q x) / x) / x
static void add_wave(layer_table *table, double q, double weight)
{
    table->values[0] += weight * q / 2;
    for (int k = 1; k <= LAYER_INTERVALS; k++) {
        const double x = k * LAYER_REACH / LAYER_INTERVALS, own = j1(q * x) / x;
        table->values[k] += weight * own;
        table->slopes[k] += weight * (q * j0(q * x) - 2 * own) / x;
    }
}

// x g(x) rises to its one peak, where g + x g' is zero.
static double find_peak(const layer_table *table)
{
    double low = 0, high = LAYER_REACH, stretch;
    for (int k = 0; k < 50; k++) {
        const double middle = (low + high) / 2, value = layer_profile(table, middle, &stretch);
        *(value + stretch > 0 ? &low : &high) = middle;
    }
    return low * layer_profile(table, low, &stretch);
}

const layer_table *layer_table_new(arena *memory)
{
    layer_table *table = ARENA_ZEROED(memory, layer_table, 1);
    const quadrature_rule rule =
        quadrature_make((quadrature_choice){QUADRATURE_GAUSS, PANEL_POINTS, 0},
                        (quadrature_domain){1, false}, memory);
    if (!table || !rule.points) return NULL;
    for (int panel = 0; panel < PANELS; panel++)
        for (int i = 0; i < rule.count; i++) {
            const double q = PANEL_WIDTH * (panel + rule.points[i].at[0]);
            add_wave(table, q, PANEL_WIDTH * rule.points[i].weight * layer_spectrum(q) * q);
        }
    const double peak = find_peak(table);
    for (int k = 0; k <= LAYER_INTERVALS; k++) {
        table->values[k] /= peak;
        table->slopes[k] /= peak;
    }
    table->tail = 1.5 / peak;
    return table;
}
