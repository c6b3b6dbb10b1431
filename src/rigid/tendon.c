#include "src/rigid/tendon.h"

bool tendon_next_piece(const rigid_system *system, const kinematics *placed, int t,
                       tendon_piece *piece)
{
    const rigid_description *scene = system->model->scene;
    const int end = scene->tendons[t].first_term + scene->tendons[t].term_count;
    while (++piece->term < end) {
        const tendon_term *from = &scene->terms[piece->term - 1], *to = from + 1;
        if (from->type == TERM_PULLEY) piece->pulley = piece->term - 1;
        if (from->type != TERM_SITE || to->type != TERM_SITE) continue;
        piece->sites = site_pair_of(system, placed, to->object, from->object);
        const vec3 apart = piece->sites.positions[0] - piece->sites.positions[1];
        piece->distance = vec3_norm(apart);
        piece->direction = piece->distance < TINY ? vec3_unit(0) : apart / piece->distance;
        piece->share = piece->pulley < 0 ? 1 : 1 / system->parameters.wrap_prm[piece->pulley];
        return true;
    }
    return false;
}

static bool spatial_tendon(const rigid_system *system, const kinematics *placed, int t,
                           arena *memory, linkage *tendon)
{
    const rigid_model *model = system->model;
    int *indices = ARENA_ARRAY(memory, int, model->tendon_row_counts[t]);
    double *values = ARENA_ARRAY(memory, double, model->tendon_row_counts[t]);
    if (memory->failed) return false;
    *tendon = (linkage){0, {0, indices, values}};
    tendon_piece piece = {.term = model->scene->tendons[t].first_term, .pulley = -1};
    while (tendon_next_piece(system, placed, t, &piece)) {
        site_pair_row(model, placed, &piece.sites, piece.share * piece.direction, VEC3_ZERO,
                      indices + tendon->row.count, values + tendon->row.count);
        tendon->row.count += site_pair_length(&piece.sites);
        tendon->length += piece.share * piece.distance;
    }
    return true;
}

linkage *tendons_compute(const rigid_system *system, const double *qpos, const kinematics *placed,
                         arena *memory)
{
    const rigid_description *scene = system->model->scene;
    linkage *tendons = ARENA_ARRAY(memory, linkage, scene->tendon_count);
    for (int t = 0; tendons && t < scene->tendon_count; t++) {
        if (tendon_is_fixed(scene, t)) {
            const sparse_row row = tendon_length_row(system, t);
            const int *dofs = system->model->term_dofs + scene->tendons[t].first_term;
            tendons[t] = (linkage){row_dot(row, qpos), {row.count, dofs, row.values}};
        } else if (!spatial_tendon(system, placed, t, memory, &tendons[t])) {
            return NULL;
        }
    }
    return tendons;
}
