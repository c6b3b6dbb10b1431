// An extension for the tests: copies of the library's own laws, and faulty ones.
#include <math.h>
#include <pullback/extension.h>

// ---- The `point` force with no falloff, whose strength swells in time

enum { STRENGTH, CORE, CENTRE, SWELLING = CENTRE + 3, SLOPPINESS, LAST_TIME };

static const pb_parameter source_parameters[] = {
    {sizeof(pb_parameter), "strength", "m/s^2", .initial = {0}},
    {sizeof(pb_parameter), "core", "m", .lower = 1e-3, .upper = 10, .initial = {1}},
    {sizeof(pb_parameter), "centre", "m", .length = 3},
    {sizeof(pb_parameter), "swelling", "1/s", .initial = {0}},
    {sizeof(pb_parameter), "sloppiness", .initial = {0}}, // the error in the strength's gradient
    {sizeof(pb_parameter), "last_time", "s", .initial = {1e9}},
};

// Gives 1 / s.
static double find_outward(const pb_force_query *at, double outward[3])
{
    double square = at->parameters[CORE] * at->parameters[CORE];
    for (int i = 0; i < 3; i++) {
        outward[i] = at->position[i] - at->parameters[CENTRE + i];
        square += outward[i] * outward[i];
    }
    for (int i = 0; i < 3; i++) outward[i] /= sqrt(square);
    return 1 / sqrt(square);
}

static void source_push(const pb_force_query *at, double acceleration[3])
{
    const double *p = at->parameters;
    find_outward(at, acceleration);
    for (int i = 0; i < 3; i++) acceleration[i] *= p[STRENGTH] * (1 + p[SWELLING] * at->time);
    if (at->time > p[LAST_TIME]) acceleration[1] = NAN;
}

static void source_adjoint(const pb_force_query *at, const double push_bar[3], pb_force_bar *bar)
{
    const double *p = at->parameters, growth = 1 + p[SWELLING] * at->time;
    double n[3];
    const double inverse = find_outward(at, n), scale = p[STRENGTH] * growth * inverse;
    const double along = n[0] * push_bar[0] + n[1] * push_bar[1] + n[2] * push_bar[2];
    bar->parameters[STRENGTH] += (1 + p[SLOPPINESS]) * growth * along;
    bar->parameters[SWELLING] += p[STRENGTH] * at->time * along;
    bar->parameters[CORE] -= scale * along * p[CORE] * inverse;
    for (int i = 0; i < 3; i++) {
        bar->position[i] += scale * (push_bar[i] - along * n[i]);
        bar->parameters[CENTRE + i] -= scale * (push_bar[i] - along * n[i]);
    }
}

// ---- The finite elements' neo-Hookean solid, with cords along m that add
// (cord / 8) (|F m|^2 - |m|^2)^2. It gives no stress once J is above `most_volume`.

enum { CORD, ALONG, ERROR = ALONG + 3, MOST_VOLUME };

static const pb_parameter corded_parameters[] = {
    {sizeof(pb_parameter), "cord", "Pa", .lower = 0, .upper = INFINITY},
    {sizeof(pb_parameter), "along", .length = 3, .initial = {1, 0, 0}},
    {sizeof(pb_parameter), "sloppiness", .initial = {0}}, // the error in the cord's gradient
    {sizeof(pb_parameter), "most_volume", .initial = {1e9}},
};

typedef struct {
    double cofactors[9], swelling, square; // cof F, J - 1 and |F|^2
    double image[3], strain;               // F m, and (|F m|^2 - |m|^2) / 2
} corded_strain;

// The part of cof(A + B) that has one factor from A and one from B is cross(A, B) + cross(B, A).
static double cross(const double *a, const double *b, int entry)
{
    const int i = (entry / 3 + 1) % 3 * 3, k = (entry / 3 + 2) % 3 * 3;
    const int j = (entry + 1) % 3, l = (entry + 2) % 3;
    return a[i + j] * b[k + l] - a[i + l] * b[k + j];
}

static corded_strain measure(const pb_material_query *at)
{
    const double *f = at->deformation, *m = at->parameters + ALONG;
    corded_strain e = {.swelling = -1};
    for (int i = 0; i < 9; i++) {
        e.cofactors[i] = cross(f, f, i);
        e.swelling += i < 3 ? f[i] * e.cofactors[i] : 0;
        e.square += f[i] * f[i];
        e.image[i / 3] += f[i] * m[i % 3];
    }
    for (int i = 0; i < 3; i++) e.strain += (e.image[i] * e.image[i] - m[i] * m[i]) / 2;
    if (e.swelling + 1 > at->parameters[MOST_VOLUME]) e.swelling = NAN;
    return e;
}

static void corded_stress(const pb_material_query *at, double stress[9])
{
    const corded_strain e = measure(at);
    const double *p = at->parameters, pressure = (at->lambda + at->mu) * e.swelling - at->mu;
    for (int i = 0; i < 9; i++)
        stress[i] = at->mu * at->deformation[i] + pressure * e.cofactors[i] +
                    p[CORD] * e.strain * e.image[i / 3] * p[ALONG + i % 3];
}

static void corded_adjoint(const pb_material_query *at, const double z[9], pb_material_bar *bar)
{
    const corded_strain e = measure(at);
    const double *f = at->deformation, *p = at->parameters, *m = p + ALONG;
    const double pressure = (at->lambda + at->mu) * e.swelling - at->mu;
    double pressure_bar = 0, tension_bar = 0, pulled[3] = {0};
    for (int i = 0; i < 9; i++) {
        pressure_bar += z[i] * e.cofactors[i];
        pulled[i / 3] += z[i] * m[i % 3];
        tension_bar += z[i] * m[i % 3] * e.image[i / 3];
        bar->mu += z[i] * f[i];
    }
    bar->mu += pressure_bar * (e.swelling - 1);
    bar->lambda += pressure_bar * e.swelling;
    bar->parameters[CORD] += (1 + p[ERROR]) * tension_bar * e.strain;
    for (int i = 0; i < 9; i++) {
        const double image_bar =
            p[CORD] * (tension_bar * e.image[i / 3] + e.strain * pulled[i / 3]);
        bar->deformation[i] += at->mu * z[i] + pressure * (cross(f, z, i) + cross(z, f, i)) +
                               (at->lambda + at->mu) * pressure_bar * e.cofactors[i] +
                               image_bar * m[i % 3];
        bar->parameters[ALONG + i % 3] +=
            image_bar * f[i] + p[CORD] * e.strain * z[i] * e.image[i / 3];
    }
    for (int i = 0; i < 3; i++) bar->parameters[ALONG + i] -= p[CORD] * tension_bar * m[i];
}

static double corded_energy(const pb_material_query *at)
{
    const corded_strain e = measure(at);
    return at->mu * ((e.square - 3) / 2 - e.swelling) +
           (at->lambda + at->mu) * e.swelling * e.swelling / 2 +
           at->parameters[CORD] * e.strain * e.strain / 2;
}

static void corded_energy_adjoint(const pb_material_query *at, double energy_bar,
                                  pb_material_bar *bar)
{
    const corded_strain e = measure(at);
    const double strain_bar = energy_bar * at->parameters[CORD] * e.strain;
    bar->lambda += energy_bar * e.swelling * e.swelling / 2;
    bar->mu += energy_bar * ((e.square - 3) / 2 + e.swelling * (e.swelling / 2 - 1));
    bar->parameters[CORD] += energy_bar * e.strain * e.strain / 2;
    for (int i = 0; i < 9; i++)
        bar->parameters[ALONG + i % 3] += strain_bar * e.image[i / 3] * at->deformation[i];
    for (int i = 0; i < 3; i++)
        bar->parameters[ALONG + i] -= strain_bar * at->parameters[ALONG + i];
}

static double corded_stiffening(const pb_material_query *at)
{
    return 1 + at->parameters[CORD] / (2 * at->mu);
}

static const pb_material materials[] = {
    {sizeof(pb_material), "corded", corded_parameters, 4, NULL, corded_stress, corded_adjoint,
     corded_energy, corded_energy_adjoint, corded_stiffening},
    {sizeof(pb_material), "no_energy", corded_parameters, 4, .stress = corded_stress,
     .adjoint = corded_adjoint},
};

static const pb_force source = {sizeof(pb_force), "source",      source_parameters, 6, NULL,
                                source_push,      source_adjoint};

PB_EXTENSION = {sizeof(pb_extension), &source, 1, materials, 2};
