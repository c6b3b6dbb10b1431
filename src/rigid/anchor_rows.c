#include "src/rigid/anchor_rows.h"

#include "src/rigid/paths.h"

attachment equality_anchor(const rigid_model *model, const rigid_parameters *p, int e, int side)
{
    const equality_description *equality = &model->scene->equalities[e];
    const int object = equality->objects[side];
    double *data = p->eq_data + EQUALITY_WIDTH * e;
    if (equality->is_between_sites) return site_attachment(model, p, object);
    if (equality->type == EQUALITY_CONNECT)
        return (attachment){object, data + (side ? ANCHOR_OTHER : ANCHOR_OWN), NULL};
    if (side) return (attachment){object, data + ANCHOR_OWN, NULL};
    return (attachment){object, data + ANCHOR_OTHER, data + WELD_QUATERNION};
}

anchor_pair anchor_pair_of(const rigid_system *system, const kinematics *placed, int e)
{
    const rigid_model *model = system->model;
    anchor_pair pair = {.is_weld = anchor_block_count(model, e) > 1, .turn = QUAT_IDENTITY};
    for (int side = 0; side < 2; side++) {
        const attachment end = pair.ends[side] =
            equality_anchor(model, &system->parameters, e, side);
        pair.dofs[side] = model->bodies[end.body].dof;
        pair.positions[side] = attachment_position(placed, end);
        pair.points[side] = pair.positions[side] - body_origin(model, placed, end.body);
    }
    if (pair.is_weld) {
        const mat3 inverse = mat3_transpose(attachment_rotation(placed, pair.ends[1]));
        pair.turn =
            quat_from_mat3(mat3_multiply(attachment_rotation(placed, pair.ends[0]), inverse));
        pair.torque_scale = system->parameters.eq_data[EQUALITY_WIDTH * e + WELD_TORQUE_SCALE];
    }
    pair.errors[0] = pair.positions[0] - pair.positions[1];
    pair.errors[1] = pair.torque_scale * quat_vector(pair.turn);
    pair.distance =
        sqrt(wide_sum(pair.errors[0] * pair.errors[0] + pair.errors[1] * pair.errors[1]));
    return pair;
}

// J' v + damping J v. Gravity is in both bodies' bias accelerations, and cancels.
static vec3 drift(const anchor_pair *pair, const body_motions *moving, int block, double damping)
{
    const spatial v[2] = {moving->velocities[pair->dofs[0]], moving->velocities[pair->dofs[1]]};
    const spatial a[2] = {moving->accelerations[pair->dofs[0]],
                          moving->accelerations[pair->dofs[1]]};
    if (block) {
        const vec3 spin = v[0].angular - v[1].angular;
        const vec3 rate =
            a[0].angular - a[1].angular + damping * spin + vec3_cross(v[0].angular, v[1].angular);
        return pair->torque_scale *
               (turn_rate(pair->turn, rate) - vec3_dot(spin, spin) / 4 * quat_vector(pair->turn));
    }
    vec3 sum = VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        const vec3 velocity = spatial_velocity_at(v[side], pair->points[side]);
        const vec3 own = spatial_velocity_at(a[side], pair->points[side]) +
                         vec3_cross(v[side].angular, velocity) + damping * velocity;
        sum += side ? -own : own;
    }
    return sum;
}

bool anchor_blocks(const rigid_system *system, const kinematics *placed, const body_motions *moving,
                   int e, arena *memory, row_block *blocks)
{
    const rigid_model *model = system->model;
    const anchor_pair pair = anchor_pair_of(system, placed, e);
    const tree_part paths[2] = {body_path(model, pair.ends[0].body),
                                body_path(model, pair.ends[1].body)};
    const int count = paths[0].count + paths[1].count, *dofs = paths_join(paths, memory);
    for (int b = 0; b < anchor_block_count(model, e); b++) {
        wide *jacobian = ARENA_ARRAY(memory, wide, count);
        if (!dofs || !jacobian) return false;
        lane_forces forces = {0};
        for (int k = 0; k < 3; k++) {
            if (b)
                forces.torque[k] = pair.torque_scale * turn_rate(pair.turn, vec3_unit(k));
            else
                forces.force[k] = vec3_unit(k);
        }
        for (int side = 0; side < 2; side++)
            lanes_project(&forces, pair.points[side], side ? -1 : 1, placed->axes, paths[side],
                          jacobian + side * paths[0].count);
        const row_law law =
            softness_law(anchor_softness(system, e, &pair, b), least_time_constant(model));
        blocks[b] = (row_block){.weight = law.weight * vec3_make(1, 1, 1),
                                .lower = wide_splat(-INFINITY),
                                .upper = wide_splat(INFINITY),
                                .offset = drift(&pair, moving, b, law.damping) +
                                          law.stiffness * pair.errors[b],
                                .jacobian = jacobian,
                                .dofs = dofs,
                                .count = count,
                                .may_branch = paths[0].count && paths[1].count};
    }
    return true;
}

void anchors_settle(const rigid_system *system, const kinematics *reference,
                    const quat *orientations)
{
    const rigid_description *scene = system->model->scene;
    for (int e = 0; e < scene->equality_count; e++) {
        const equality_description *equality = &scene->equalities[e];
        if (equality->type > EQUALITY_WELD || equality->is_between_sites) continue;
        double *data = system->parameters.eq_data + EQUALITY_WIDTH * e;
        const bool is_weld = equality->type == EQUALITY_WELD;
        const quat given = wide_load(data + WELD_QUATERNION);
        if (is_weld && quat_norm(given) > 0) {
            wide_store(data + WELD_QUATERNION, quat_normalize(given));
            continue;
        }
        const pose *own = &reference->poses[equality->objects[is_weld]];
        const pose *other = &reference->poses[equality->objects[!is_weld]];
        const mat3 inverse = mat3_transpose(other->rotation);
        const vec3 anchor = pose_apply(own, vec3_load(data + ANCHOR_OWN));
        vec3_store(data + ANCHOR_OTHER, mat3_apply(inverse, anchor - other->position));
        if (is_weld)
            wide_store(data + WELD_QUATERNION,
                       quat_multiply(quat_conjugate(orientations[equality->objects[0]]),
                                     orientations[equality->objects[1]]));
    }
}
