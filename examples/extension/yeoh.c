// Rubber whose stress turns up at large strains, after Yeoh. With G = F^-T, J = det F, and the
// distortion s = |F|^2 - 3 - 2 ln J,
//   psi = mu (s + upturn s^2 / 2) / 2 + lambda (ln J)^2 / 2
//   P   = mu (1 + upturn s) (F - G) + lambda ln J G.
// s is of the second order in the strain, so `young` and `poisson` keep their meaning.
#include <math.h>

#include "example.h"

enum { UPTURN };

static const pb_parameter parameters[] = {
    {sizeof(pb_parameter), "upturn", .lower = 0, .upper = 100, .initial = {1}},
};

typedef struct {
    double inverse[9]; // G
    double log_volume; // ln J
    double distortion; // s
    double shear;      // [Pa] mu (1 + upturn s)
} strain;

static double dot(const double a[9], const double b[9])
{
    double sum = 0;
    for (int i = 0; i < 9; i++) sum += a[i] * b[i];
    return sum;
}

static strain strain_of(const pb_material_query *at)
{
    const double *f = at->deformation;
    strain e;
    for (int i = 0; i < 9; i++) {
        const int row = (i / 3 + 1) % 3 * 3, last_row = (i / 3 + 2) % 3 * 3;
        const int column = (i + 1) % 3, last_column = (i + 2) % 3;
        e.inverse[i] = f[row + column] * f[last_row + last_column] -
                       f[row + last_column] * f[last_row + column];
    }
    const double volume = dot(f, e.inverse) / 3;
    for (int i = 0; i < 9; i++) e.inverse[i] /= volume;
    e.log_volume = log(volume);
    e.distortion = dot(f, f) - 3 - 2 * e.log_volume;
    e.shear = at->mu * (1 + at->parameters[UPTURN] * e.distortion);
    return e;
}

static void find_stress(const pb_material_query *at, double stress[9])
{
    const strain e = strain_of(at);
    for (int i = 0; i < 9; i++)
        stress[i] = e.shear * (at->deformation[i] - e.inverse[i]) +
                    at->lambda * e.log_volume * e.inverse[i];
}

// ds = 2 (F - G) : dF,  d ln J = G : dF,  dG = -G dF^T G
static void stress_adjoint(const pb_material_query *at, const double stress_bar[9],
                           pb_material_bar *bar)
{
    const strain e = strain_of(at);
    const double *f = at->deformation, *g = e.inverse, upturn = at->parameters[UPTURN];
    const double pressure_bar = dot(stress_bar, g), shear_bar = dot(stress_bar, f) - pressure_bar;
    bar->lambda += pressure_bar * e.log_volume;
    bar->mu += shear_bar * (1 + upturn * e.distortion);
    bar->parameters[UPTURN] += shear_bar * at->mu * e.distortion;
    for (int i = 0; i < 9; i++) {
        double turned = 0; // of G stress_bar^T G
        for (int k = 0; k < 9; k++)
            turned += g[i / 3 * 3 + k % 3] * stress_bar[k] * g[k / 3 * 3 + i % 3];
        bar->deformation[i] +=
            e.shear * stress_bar[i] + 2 * shear_bar * at->mu * upturn * (f[i] - g[i]) +
            at->lambda * pressure_bar * g[i] + (e.shear - at->lambda * e.log_volume) * turned;
    }
}

static double find_energy(const pb_material_query *at)
{
    const strain e = strain_of(at);
    return (at->mu + e.shear) * e.distortion / 4 + at->lambda * e.log_volume * e.log_volume / 2;
}

static void energy_adjoint(const pb_material_query *at, double energy_bar, pb_material_bar *bar)
{
    const strain e = strain_of(at);
    const double square = e.distortion * e.distortion / 4;
    bar->lambda += energy_bar * e.log_volume * e.log_volume / 2;
    bar->mu += energy_bar * (e.distortion / 2 + at->parameters[UPTURN] * square);
    bar->parameters[UPTURN] += energy_bar * at->mu * square;
}

// The shear stiffness grows as 1 + 3 upturn s. This allows for s = 1/3, a shear of 30 degrees.
static double stiffening(const pb_material_query *at)
{
    return 1 + at->parameters[UPTURN];
}

const pb_material yeoh_material = {.size = sizeof(pb_material),
                                   .name = "yeoh",
                                   .parameters = parameters,
                                   .parameter_count = 1,
                                   .stress = find_stress,
                                   .adjoint = stress_adjoint,
                                   .energy = find_energy,
                                   .energy_adjoint = energy_adjoint,
                                   .stiffening = stiffening};
