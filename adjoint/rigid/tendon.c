#include "adjoint/rigid/tendon.h"

#include "src/rigid/tendon.h"

static void spatial_tendon_adjoint(const rigid_system *system, const kinematics *placed, int t,
                                   linkage_bar tendon_bar, const kinematics_bar *placed_bar,
                                   const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    tendon_piece piece = {.term = model->scene->tendons[t].first_term, .pulley = -1};
    while (tendon_next_piece(system, placed, t, &piece)) {
        vec3 positions_bar[2] = {0};
        const vec3 force_bar =
            site_pair_row_adjoint(model, placed, &piece.sites, piece.share * piece.direction,
                                  VEC3_ZERO, tendon_bar.row, placed_bar->axes, positions_bar)
                .linear;
        tendon_bar.row += site_pair_length(&piece.sites);
        if (piece.pulley >= 0)
            p_bar->wrap_prm[piece.pulley] -=
                piece.share * piece.share *
                (vec3_dot(force_bar, piece.direction) + tendon_bar.length * piece.distance);
        vec3 apart_bar = tendon_bar.length * piece.direction;
        if (piece.distance >= TINY)
            apart_bar += vec3_reject(force_bar, piece.direction) / piece.distance;
        for (int side = 0; side < 2; side++) {
            const int site = model->scene->terms[piece.term - side].object;
            attachment_adjoint(model, placed, piece.sites.ends[side],
                               positions_bar[side] +
                                   (side ? -piece.share : piece.share) * apart_bar,
                               VEC3_ZERO, placed_bar, site_attachment(model, p_bar, site));
        }
    }
}

void tendons_adjoint(const rigid_system *system, const double *qpos, const kinematics *placed,
                     const linkage_bar *tendons_bar, const kinematics_bar *placed_bar,
                     double *qpos_bar, const rigid_parameters *parameters_bar)
{
    const rigid_description *scene = system->model->scene;
    for (int t = 0; t < scene->tendon_count; t++) {
        if (tendon_is_fixed(scene, t))
            row_dot_adjoint(tendon_length_row(system, t), qpos, tendons_bar[t].length,
                            parameters_bar->wrap_prm + scene->tendons[t].first_term, qpos_bar);
        else
            spatial_tendon_adjoint(system, placed, t, tendons_bar[t], placed_bar, parameters_bar);
    }
}
