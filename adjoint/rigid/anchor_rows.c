#include "adjoint/rigid/anchor_rows.h"

#include "adjoint/rigid/attachment.h"
#include "adjoint/rigid/softness.h"

void anchor_pair_adjoint(const rigid_system *system, const kinematics *placed, int e,
                         const anchor_pair *pair, const anchor_pair_bar *pair_bar,
                         const kinematics_bar *placed_bar, const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    vec3 turns_bar[2] = {0};
    if (pair->is_weld) { // the inverse turns the first anchor's axes onto the second's
        turns_bar[0] = quat_world_turn_adjoint(pair->turn, pair_bar->turn);
        turns_bar[1] =
            quat_world_turn_adjoint(quat_conjugate(pair->turn), quat_conjugate(pair_bar->turn));
        parameters_bar->eq_data[EQUALITY_WIDTH * e + WELD_TORQUE_SCALE] += pair_bar->torque_scale;
    }
    for (int side = 0; side < 2; side++)
        attachment_adjoint(model, placed, pair->ends[side], pair_bar->positions[side],
                           turns_bar[side], placed_bar,
                           equality_anchor(model, parameters_bar, e, side));
}

// For the product f . torque_scale turn_rate(turn, x); returns x_bar.
static vec3 turn_rate_adjoint(const anchor_pair *pair, vec3 x, vec3 f, anchor_pair_bar *pair_bar)
{
    pair_bar->torque_scale += vec3_dot(f, turn_rate(pair->turn, x));
    pair_bar->turn += pair->torque_scale / 2 * quat_make(vec3_dot(f, x), vec3_cross(f, x));
    return pair->torque_scale * turn_torque(pair->turn, f);
}

static vec3 relative_spin(const anchor_pair *pair, const motion *m)
{
    return m->value[pair->dofs[0]].angular - m->value[pair->dofs[1]].angular;
}

static void relative_spin_adjoint(const anchor_pair *pair, const motion *m, vec3 spin_bar)
{
    m->bar[pair->dofs[0]].angular += spin_bar;
    m->bar[pair->dofs[1]].angular -= spin_bar;
}

static vec3 anchor_velocity(const anchor_pair *pair, const motion *m, int side)
{
    return spatial_velocity_at(m->value[pair->dofs[side]], pair->points[side]);
}

static void anchor_velocity_adjoint(const anchor_pair *pair, const motion *m, int side,
                                    vec3 velocity_bar, anchor_pair_bar *pair_bar)
{
    const int i = pair->dofs[side];
    m->bar[i] =
        spatial_add(m->bar[i], spatial_force_at(pair->points[side], velocity_bar, VEC3_ZERO));
    pair_bar->positions[side] += vec3_cross(velocity_bar, m->value[i].angular);
}

// Each of these two is for force . J u + y_bar . (J a + drift), and returns damping_bar.
static double translation_adjoint(const anchor_pair *pair, const row_motions *m, double damping,
                                  vec3 force, vec3 y_bar, anchor_pair_bar *pair_bar)
{
    double damping_bar = 0;
    for (int side = 0; side < 2; side++) {
        const vec3 own_bar = side ? -y_bar : y_bar,
                   velocity = anchor_velocity(pair, &m->velocity, side);
        const int i = pair->dofs[side];
        anchor_velocity_adjoint(pair, &m->u, side, side ? -force : force, pair_bar);
        anchor_velocity_adjoint(pair, &m->acceleration, side, own_bar, pair_bar);
        anchor_velocity_adjoint(pair, &m->bias, side, own_bar, pair_bar);
        vec3 velocity_bar = damping * own_bar;
        vec3_cross_adjoint(m->velocity.value[i].angular, velocity, own_bar,
                           &m->velocity.bar[i].angular, &velocity_bar);
        anchor_velocity_adjoint(pair, &m->velocity, side, velocity_bar, pair_bar);
        damping_bar += vec3_dot(own_bar, velocity);
    }
    return damping_bar;
}

static double rotation_adjoint(const anchor_pair *pair, const row_motions *m, double damping,
                               vec3 force, vec3 y_bar, anchor_pair_bar *pair_bar)
{
    const motion *v = &m->velocity;
    const vec3 first = v->value[pair->dofs[0]].angular, second = v->value[pair->dofs[1]].angular;
    const vec3 spin = first - second, s = quat_vector(pair->turn);
    const vec3 rate = relative_spin(pair, &m->acceleration) + relative_spin(pair, &m->bias) +
                      damping * spin + vec3_cross(first, second);
    relative_spin_adjoint(pair, &m->u,
                          turn_rate_adjoint(pair, relative_spin(pair, &m->u), force, pair_bar));

    const vec3 rate_bar = turn_rate_adjoint(pair, rate, y_bar, pair_bar);
    const double quarter_square = vec3_dot(spin, spin) / 4, along = vec3_dot(y_bar, s);
    pair_bar->torque_scale -= quarter_square * along;
    pair_bar->turn -= quat_make(0, pair->torque_scale * quarter_square * y_bar);
    relative_spin_adjoint(pair, &m->acceleration, rate_bar);
    relative_spin_adjoint(pair, &m->bias, rate_bar);
    relative_spin_adjoint(pair, v, damping * rate_bar - pair->torque_scale * along / 2 * spin);
    vec3_cross_adjoint(first, second, rate_bar, &v->bar[pair->dofs[0]].angular,
                       &v->bar[pair->dofs[1]].angular);
    return vec3_dot(rate_bar, spin);
}

void anchor_rows_adjoint(const rigid_system *system, const kinematics *placed, int e,
                         solved_rows solved, const row_motions *motions,
                         const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    const rigid_parameters *p_bar = &system_bar->parameters;
    const double least_time = least_time_constant(system->model);
    const anchor_pair pair = anchor_pair_of(system, placed, e);
    const vec3 ju[2] = {
        anchor_velocity(&pair, &motions->u, 0) - anchor_velocity(&pair, &motions->u, 1),
        pair.torque_scale * turn_rate(pair.turn, relative_spin(&pair, &motions->u))};
    anchor_pair_bar pair_bar = {0};
    vec3 errors_bar[2] = {0};
    softness given_bar = {p_bar->eq_solref + 2 * e, p_bar->eq_solimp + 5 * e, 0, 0};
    for (int b = 0; b <= pair.is_weld; b++) {
        const softness given = anchor_softness(system, e, &pair, b);
        const row_law law = softness_law(given, least_time);
        const vec3 force = solved.forces[b].force, force_bar = ju[b] + direct_force_bar(solved, b);
        const vec3 y_bar = -law.weight * force_bar;
        const row_law law_bar = {.weight = vec3_dot(force_bar, force) / law.weight,
                                 .damping = (b ? rotation_adjoint : translation_adjoint)(
                                     &pair, motions, law.damping, force, y_bar, &pair_bar),
                                 .stiffness = vec3_dot(y_bar, pair.errors[b])};
        errors_bar[b] = law.stiffness * y_bar;
        given_bar.inverse_weight = 0;
        softness_law_adjoint(given, least_time, law_bar, &given_bar);
        double *weights_bar = b ? system_bar->weights.turns : system_bar->weights.bodies;
        for (int side = 0; side < 2; side++)
            weights_bar[pair.ends[side].body] += given_bar.inverse_weight;
    }
    for (int b = 0; b < 2 && pair.distance > 0; b++)
        errors_bar[b] += given_bar.violation / pair.distance * pair.errors[b];
    pair_bar.positions[0] += errors_bar[0];
    pair_bar.positions[1] -= errors_bar[0];
    pair_bar.torque_scale += vec3_dot(errors_bar[1], quat_vector(pair.turn));
    pair_bar.turn += quat_make(0, pair.torque_scale * errors_bar[1]);
    anchor_pair_adjoint(system, placed, e, &pair, &pair_bar, placed_bar, p_bar);
}
