#include "src/rigid/material.h"

#include "src/rigid/softness.h"

int contact_dimension(const rigid_description *scene, geom_pair geoms)
{
    if (geoms.pair >= 0) return scene->pairs[geoms.pair].condim;
    const int leader = leading_geom(scene, geoms);
    if (leader >= 0) return scene->geoms[leader].condim;
    const int first = scene->geoms[geoms.first].condim, second = scene->geoms[geoms.second].condim;
    return first > second ? first : second;
}

// Friction takes the maximum. Solref takes the minimum where either geom gives a stiffness and
// damping directly. A geom that leads is mixed with itself.
static void mix_geoms(const rigid_parameters *p, int a, int b, material *mixed)
{
    const double share = mixing_share(p->geom_solmix[a], p->geom_solmix[b]);
    for (int k = 0; k < 5; k++) {
        mixed->friction[k] = larger(p->geom_friction[3 * a + friction_source(k)],
                                    p->geom_friction[3 * b + friction_source(k)]);
        mixed->solimp[k] =
            share * p->geom_solimp[5 * a + k] + (1 - share) * p->geom_solimp[5 * b + k];
    }
    const double *first = p->geom_solref + 2 * a, *second = p->geom_solref + 2 * b;
    for (int k = 0; k < 2; k++)
        mixed->solref[k] = *first > 0 && *second > 0 ? share * first[k] + (1 - share) * second[k]
                                                     : smaller(first[k], second[k]);
}

material unsoftened_material(const rigid_system *system, geom_pair geoms)
{
    const rigid_parameters *p = &system->parameters;
    material m;
    m.margin = contact_margin(p, geoms);
    if (geoms.pair >= 0) {
        memcpy(m.friction, p->pair_friction + 5 * geoms.pair, sizeof m.friction);
        memcpy(m.solref, p->pair_solref + 2 * geoms.pair, sizeof m.solref);
        memcpy(m.solimp, p->pair_solimp + 5 * geoms.pair, sizeof m.solimp);
    } else {
        const int leader = leading_geom(system->model->scene, geoms);
        mix_geoms(p, leader < 0 ? geoms.first : leader, leader < 0 ? geoms.second : leader, &m);
    }
    for (int k = 0; k < 5; k++) m.friction[k] = larger(m.friction[k], LEAST_FRICTION);
    return m;
}

material contact_material(const rigid_system *system, geom_pair geoms)
{
    material m = unsoftened_material(system, geoms);
    const double softening = system->model->options.softening;
    if (softening > 0) {
        m.solimp[0] = LEAST_IMPEDANCE;
        m.solimp[2] = larger(m.solimp[2], softening);
    }
    return m;
}
