// Each material alone: its adjoint against differences, and its stress against closed forms.
#include <stdio.h>

#include "adjoint/mpm/constants.h"
#include "adjoint/mpm/material.h"
#include "tests/support/lane_numbers.h"

#define TOLERANCE (SINGLE_PRECISION ? 2e-5 : 1e-12)

// A particle as a flat array. Its moduli are near 1, so that no result drowns another.
typedef struct {
    double rate[9], deformation[9], memory, activation;
    property_row properties;
} particle;

enum { PARTICLE_LENGTH = sizeof(particle) / sizeof(double) };

static const double SUBSTEP = 0.1, CELL = 0.7;

static particle resting(mpm_material material)
{
    return (particle){.deformation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                      .memory = material != MATERIAL_SAND,
                      .properties = {{[PROPERTY_VOLUME] = 0.2,
                                      [PROPERTY_DENSITY] = 3,
                                      [PROPERTY_YOUNG] = 2.6,
                                      [PROPERTY_POISSON] = 0.3,
                                      [PROPERTY_BULK] = 2,
                                      [PROPERTY_YIELD] = 0.13,
                                      [PROPERTY_COMPRESSION] = 0.1,
                                      [PROPERTY_STRETCH] = 0.05,
                                      [PROPERTY_HARDENING] = 4,
                                      [PROPERTY_FRICTION_ANGLE] = 0.5,
                                      [PROPERTY_FIBRE] = 2,
                                      -1,
                                      2}}};
}

// Of those values.
static const double YOUNG = 2.6, MU = 1, LAMBDA = 1.5;

typedef struct {
    strain_state start;
    material_constants constants;
    material_batch batch;
} trial;

static void respond(mpm_material material, const particle *p, trial *t)
{
    double constants[CONSTANT_COUNT];
    constants_derive(material, &p->properties, CELL, constants);
    lanes_fill(t->constants.of, constants, CONSTANT_COUNT);
    lanes_fill(t->start.rate.entries, p->rate, 9);
    lanes_fill(t->start.deformation.entries, p->deformation, 9);
    t->start.memory = lanes_splat(p->memory);
    t->constants.activation = lanes_splat(p->activation);
    t->batch = (material_batch){material, 1, SUBSTEP, {&t->start}, .constants = {&t->constants}};
    material_respond(&t->batch);
}

// Advances the particle, and gives its stress.
static void advance(mpm_material material, particle *p, double stress[9])
{
    trial t;
    respond(material, p, &t);
    material_flow(&t.batch);
    for (int entry = 0; entry < 9; entry++) {
        stress[entry] = t.batch.stress[0].entries[entry][0];
        p->deformation[entry] = t.batch.trial[0].entries[entry][0];
    }
    p->memory = t.batch.principal[0].memory[0];
}

static void material_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const mpm_material material = *(const mpm_material *)context;
    particle p, p_bar = {0};
    memcpy(&p, x, sizeof p);
    trial t;
    respond(material, &p, &t);
    material_batch flowed = t.batch;
    material_flow(&flowed);
    material_batch_bar bar = {.wants_viscosity = true};
    weigh_symmetric(l, &flowed.stress[0], &bar.stress[0]);
    if (material_deforms(material))
        weigh_lanes(l, flowed.trial[0].entries, bar.state[0].deformation.entries, 9);
    if (material_remembers(material))
        weigh_lanes(l, &flowed.principal[0].memory, &bar.state[0].memory, 1);
    weigh_lanes(l, t.constants.of, bar.constants[0].of, CONSTANT_MU);

    material_respond_adjoint(&t.batch, &bar);
    double constants_bar[CONSTANT_COUNT] = {0};
    add_first_lanes(constants_bar, bar.constants[0].of, CONSTANT_COUNT);
    constants_derive_adjoint(material, &p.properties, CELL, constants_bar, &p_bar.properties);
    add_first_lanes(p_bar.rate, bar.state[0].rate.entries, 9);
    add_first_lanes(p_bar.deformation, bar.state[0].deformation.entries, 9);
    add_first_lanes(&p_bar.memory, &bar.state[0].memory, 1);
    add_first_lanes(&p_bar.activation, &bar.constants[0].activation, 1);
    double gradient[PARTICLE_LENGTH];
    memcpy(gradient, &p_bar, sizeof gradient);
    for (int i = 0; i < PARTICLE_LENGTH; i++) x_bar[i] += gradient[i];
}

static void assert_material_adjoint(mpm_material material, const particle *p)
{
    double x[PARTICLE_LENGTH];
    memcpy(x, p, sizeof x);
    char name[64];
    (void)snprintf(name, sizeof name, "material %d at F = %g %g ...", material, p->deformation[0],
                   p->deformation[1]);
    assert_adjoint(&(adjoint_check){name, material_pair, &material, x, .count = PARTICLE_LENGTH});
}

// At rest, turned, 2 I, diag(1, 1, 2); then elastic, flowing, hardened to the cap, crushed and
// inverted states, with and without ties.
static void each_adjoint_matches_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    static const double spectra[][3] = {
        {1, 1, 1},        {2, 2, 2},       {1, 1, 2},       {0.99, 0.98, 0.97}, {0.97, 0.97, 0.97},
        {1.2, 0.95, 0.7}, {0.8, 0.8, 1.3}, {0.6, 0.5, 0.4}, {1.1, 0.92, 0.02},  {1.3, 0.95, -0.4}};
    random_stream stream = {4};
    for (mpm_material material = 0; material < MATERIAL_COUNT; material++)
        for (size_t k = 0; k < 3 * COUNT(spectra); k++) {
            particle p = resting(material);
            p.activation = 0.3;
            p.properties.of[PROPERTY_VISCOSITY] = 0.4;
            p.memory +=
                material == MATERIAL_SAND ? -0.01 : 0.02; // sand at rest is on its cone's tip
            for (int i = 0; i < 3; i++) p.deformation[4 * i] = spectra[k / 3][i];
            if (k % 3 > 0) draw_matrix(&stream, vec3_load(spectra[k / 3]), p.deformation);
            if (k % 3 > 1) draw_numbers(&stream, 0.05, p.rate, 9);
            assert_material_adjoint(material, &p);
        }
}

// The adjoint itself, with no differences: d tau = mu (dF + dF^T) + lambda tr(dF) I.
static void every_solid_is_hookean_at_rest(void **state)
{
    (void)state;
    for (mpm_material material = 0; material < MATERIAL_COUNT; material++) {
        if (material == MATERIAL_LIQUID) continue;
        const particle p = resting(material);
        const double weights[9] = {1, 2, 3, 2, -4, 5, 3, 5, 7};
        trial t;
        respond(material, &p, &t);
        material_batch_bar bar = {0};
        lanes_fill(bar.stress[0].entries, weights, 9);
        material_respond_adjoint(&t.batch, &bar);
        for (int entry = 0; entry < 9; entry++) {
            assert_true(t.batch.stress[0].entries[entry][0] == 0);
            assert_close(bar.state[0].deformation.entries[entry][0],
                         2 * MU * weights[entry] + (entry % 4 ? 0 : LAMBDA * 4), TOLERANCE);
        }
    }
}

static void stress_turns_with_the_particle(void **state)
{
    (void)state;
    random_stream stream = {5};
    for (mpm_material material = 0; material < MATERIAL_COUNT; material++) {
        particle p = resting(material), turned = p;
        p.activation = turned.activation = 0.3;
        const mat3 f = {{1.1, 0.2, 0}, {-0.1, 0.8, 0.1}, {0.05, 0, 0.9}},
                   turn = quat_to_mat3(draw_rotation(&stream));
        mat3_to_rows(f, p.deformation);
        mat3_to_rows(mat3_multiply(turn, f), turned.deformation);
        double stress[9], turned_stress[9];
        advance(material, &p, stress);
        advance(material, &turned, turned_stress);
        mat3_to_rows(mat3_rotate(turn, (mat3){vec3_load(stress), vec3_load(stress + 3),
                                              vec3_load(stress + 6)}),
                     stress);
        assert_all_close("stress", turned_stress, stress, 9, TOLERANCE);
    }
}

// Stretches along z at a constant volume, after a squeeze from all sides.
static void draw_out(mpm_material material, particle *p, double squeeze, double rate,
                     double stress[9])
{
    for (int i = 0; i < 3; i++) {
        p->deformation[4 * i] = squeeze;
        p->rate[4 * i] = expm1(i == 2 ? rate : -rate / 2) / SUBSTEP;
    }
    for (int step = 0; step < 40; step++) advance(material, p, stress);
}

static void a_plastic_bar_flows_at_its_yield_stress(void **state)
{
    (void)state;
    particle p = resting(MATERIAL_PLASTIC);
    double stress[9];
    draw_out(MATERIAL_PLASTIC, &p, 1, 0.01, stress);
    assert_close(stress[8] - stress[0], 0.13, TOLERANCE);
    assert_close(stress[0] + stress[4] + stress[8], 0, 10 * TOLERANCE);
}

static void sand_fails_at_the_triaxial_ratio_and_holds_no_tension(void **state)
{
    (void)state;
    particle p = resting(MATERIAL_SAND);
    double stress[9];
    draw_out(MATERIAL_SAND, &p, 0.99, -0.01, stress);
    assert_close(stress[8] / stress[0], (1 + sin(0.5)) / (1 - sin(0.5)), 10 * TOLERANCE);

    // It pushes back only once the volume that it gained is gone again.
    p = resting(MATERIAL_SAND);
    const double strains[] = {0.05, -0.03, -0.03},
                 pressures[] = {0, 0, -0.01 * (3 * LAMBDA + 2 * MU)};
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 3; i++) p.rate[4 * i] = expm1(strains[step]) / SUBSTEP;
        advance(MATERIAL_SAND, &p, stress);
        assert_close(stress[0], pressures[step], TOLERANCE);
    }
}

static void snow_keeps_its_volume_in_jp_and_hardens_up_to_a_cap(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        const double squeeze = k ? 0.2 : 0.72, jp = squeeze / 0.9;
        particle snow = resting(MATERIAL_SNOW), clamped = snow;
        snow.deformation[8] = clamped.deformation[8] = squeeze;
        double hardened[9], plain[9];
        advance(MATERIAL_SNOW, &snow, hardened);
        advance(MATERIAL_CLAMPED, &clamped, plain);
        assert_close(snow.deformation[8], 0.9, TOLERANCE);
        assert_close(snow.memory, jp, TOLERANCE);
        assert_close(plain[8], (2 * MU + LAMBDA) * 0.9 * -0.1, TOLERANCE);
        assert_close(hardened[8] / plain[8], k ? MOST_HARDENING : exp(4 * (1 - jp)), TOLERANCE);
    }
}

static void a_liquid_shears_by_its_viscosity_alone(void **state)
{
    (void)state;
    particle p = resting(MATERIAL_LIQUID);
    p.properties.of[PROPERTY_VISCOSITY] = 0.4;
    p.rate[1] = 3;
    double stress[9];
    advance(MATERIAL_LIQUID, &p, stress);
    assert_all_close("stress", stress, (double[9]){0, 1.2, 0, 1.2}, 9, TOLERANCE);
    assert_true(p.memory == 1);
}

static void a_muscle_pulls_along_its_fibre(void **state)
{
    (void)state;
    particle p = resting(MATERIAL_MUSCLE);
    p.activation = 0.5;
    double stress[9];
    advance(MATERIAL_MUSCLE, &p, stress);
    const double *fibre = p.properties.of + PROPERTY_FIBRE;
    for (int entry = 0; entry < 9; entry++)
        assert_close(stress[entry], 0.5 * YOUNG * fibre[entry / 3] * fibre[entry % 3] / 9,
                     TOLERANCE);
}

SUITE(mpm, cmocka_unit_test(each_adjoint_matches_differences),
      cmocka_unit_test(every_solid_is_hookean_at_rest),
      cmocka_unit_test(stress_turns_with_the_particle),
      cmocka_unit_test(a_plastic_bar_flows_at_its_yield_stress),
      cmocka_unit_test(sand_fails_at_the_triaxial_ratio_and_holds_no_tension),
      cmocka_unit_test(snow_keeps_its_volume_in_jp_and_hardens_up_to_a_cap),
      cmocka_unit_test(a_liquid_shears_by_its_viscosity_alone),
      cmocka_unit_test(a_muscle_pulls_along_its_fibre))
