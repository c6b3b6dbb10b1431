#include "adjoint/rigid/material.h"

#include "adjoint/math/vec3.h"

static void split(double share, double y_bar, double *first_bar, double *second_bar)
{
    *first_bar += share * y_bar;
    *second_bar += (1 - share) * y_bar;
}

static void mix_geoms_adjoint(const rigid_parameters *p, int a, int b, const material *mixed_bar,
                              const rigid_parameters *p_bar)
{
    const double share = mixing_share(p->geom_solmix[a], p->geom_solmix[b]);
    double share_bar = 0;
    for (int k = 0; k < 5; k++) {
        const int i = 3 * a + friction_source(k), j = 3 * b + friction_source(k);
        if (larger(p->geom_friction[i], p->geom_friction[j]) >= LEAST_FRICTION)
            split(larger_share(p->geom_friction[i], p->geom_friction[j]), mixed_bar->friction[k],
                  &p_bar->geom_friction[i], &p_bar->geom_friction[j]);
        split(share, mixed_bar->solimp[k], &p_bar->geom_solimp[5 * a + k],
              &p_bar->geom_solimp[5 * b + k]);
        share_bar += mixed_bar->solimp[k] * (p->geom_solimp[5 * a + k] - p->geom_solimp[5 * b + k]);
    }
    const double *first = p->geom_solref + 2 * a, *second = p->geom_solref + 2 * b;
    const bool is_mixed = *first > 0 && *second > 0;
    for (int k = 0; k < 2; k++) {
        split(is_mixed ? share : larger_share(second[k], first[k]), mixed_bar->solref[k],
              &p_bar->geom_solref[2 * a + k], &p_bar->geom_solref[2 * b + k]);
        if (is_mixed) share_bar += mixed_bar->solref[k] * (first[k] - second[k]);
    }
    if (p->geom_solmix[a] < TINY || p->geom_solmix[b] < TINY) return;
    const double sum = p->geom_solmix[a] + p->geom_solmix[b];
    p_bar->geom_solmix[a] += share_bar * (1 - share) / sum;
    p_bar->geom_solmix[b] -= share_bar * share / sum;
}

static void unsoftened_material_adjoint(const rigid_system *system, geom_pair geoms,
                                        const material *material_bar, const rigid_parameters *p_bar)
{
    const rigid_parameters *p = &system->parameters;
    if (geoms.pair < 0) {
        p_bar->geom_margin[geoms.first] += material_bar->margin;
        p_bar->geom_margin[geoms.second] += material_bar->margin;
        const int leader = leading_geom(system->model->scene, geoms);
        mix_geoms_adjoint(p, leader < 0 ? geoms.first : leader, leader < 0 ? geoms.second : leader,
                          material_bar, p_bar);
        return;
    }
    p_bar->pair_margin[geoms.pair] += material_bar->margin;
    for (int k = 0; k < 2; k++) p_bar->pair_solref[2 * geoms.pair + k] += material_bar->solref[k];
    for (int k = 0; k < 5; k++) {
        const int i = 5 * geoms.pair + k;
        p_bar->pair_solimp[i] += material_bar->solimp[k];
        if (p->pair_friction[i] >= LEAST_FRICTION)
            p_bar->pair_friction[i] += material_bar->friction[k];
    }
}

void contact_material_adjoint(const rigid_system *system, geom_pair geoms,
                              const material *material_bar, const rigid_parameters *parameters_bar)
{
    const double softening = system->model->options.softening;
    material m_bar;
    if (softening > 0) {
        m_bar = *material_bar;
        m_bar.solimp[0] = 0;
        if (unsoftened_material(system, geoms).solimp[2] < softening) m_bar.solimp[2] = 0;
        material_bar = &m_bar;
    }
    unsoftened_material_adjoint(system, geoms, material_bar, parameters_bar);
}
