#include "adjoint/sensors/load.h"

#include "adjoint/rigid/anchor_rows.h"
#include "adjoint/sensors/frame.h"
#include "src/rigid/outputs.h"
#include "src/sensors/load.h"

// Each of these returns the cotangent of the point that the loads are summed about.
static vec3 body_demand_adjoint(const sensed_scene *scene, int b, vec3 point, spatial sum_bar,
                                const sensed_scene_bar *scene_bar)
{
    const kinematics *placed = &scene->dynamics.placed;
    const inertia *own = &placed->inertias[b];
    const vec3 center = body_center(scene->system->model, placed, b);
    const point_motion m = point_motion_of(scene, b, center);
    const vec3 momentum = mat3_apply(own->rotational, m.spin);

    vec3 offset_bar, momentum_bar = VEC3_ZERO;
    const spatial demand_bar =
        shifted_load_adjoint(center - point, body_demand(scene, b, &m), sum_bar, &offset_bar);
    double *applied_bar = scene_bar->dynamics.inputs.xfrc_applied + 6 * b;
    vec3_add_to(applied_bar, -demand_bar.linear);
    vec3_add_to(applied_bar + 3, -demand_bar.angular);

    inertia *own_bar = &scene_bar->dynamics.placed.inertias[b];
    point_motion m_bar = {.acceleration = own->mass * demand_bar.linear};
    own_bar->mass += vec3_dot(demand_bar.linear, m.acceleration);
    m_bar.spin_rate =
        mat3_apply_adjoint(own->rotational, m.spin_rate, demand_bar.angular, &own_bar->rotational);
    vec3_cross_adjoint(m.spin, momentum, demand_bar.angular, &m_bar.spin, &momentum_bar);
    m_bar.spin += mat3_apply_adjoint(own->rotational, m.spin, momentum_bar, &own_bar->rotational);
    own_bar->center += offset_bar + point_motion_adjoint(scene, b, center, m_bar, scene_bar);
    return -offset_bar;
}

static vec3 anchor_adjoint(const sensed_scene *scene, int e, int block, body_run bodies, vec3 point,
                           spatial sum_bar, const dynamics_bar *d_bar)
{
    const dynamics *d = &scene->dynamics;
    const anchor_pair pair = anchor_pair_of(scene->system, &d->placed, e);
    const spatial load = anchor_load(&d->placed, &pair, d->solution.forces + block);
    anchor_pair_bar pair_bar = {0};
    spatial load_bar = SPATIAL_ZERO;
    for (int side = 0; side < 2; side++)
        load_bar = spatial_add(
            load_bar,
            shifted_load_adjoint(pair.positions[side] - point, load,
                                 spatial_scale(-anchor_share(bodies, &pair, side), sum_bar),
                                 &pair_bar.positions[side]));
    d_bar->forces[block] += load_bar.linear;
    if (pair.is_weld) {
        const rigid_model *model = scene->system->model;
        const vec3 rows_bar =
            weld_sign(&pair) *
            mat3_apply(attachment_rotation(&d->placed, pair.ends[1]), load_bar.angular);
        d_bar->forces[block + 1] += rows_bar;
        attachment_adjoint(model, &d->placed, pair.ends[1], VEC3_ZERO,
                           vec3_cross(rows_bar, d->solution.forces[block + 1].force),
                           &d_bar->placed,
                           equality_anchor(model, &d_bar->system->parameters, e, 1));
    }
    anchor_pair_adjoint(scene->system, &d->placed, e, &pair, &pair_bar, &d_bar->placed,
                        &d_bar->system->parameters);
    return -(pair_bar.positions[0] + pair_bar.positions[1]);
}

static vec3 carried_load_adjoint(const sensed_scene *scene, body_run bodies, vec3 point,
                                 spatial sum_bar, const sensed_scene_bar *scene_bar)
{
    const rigid_model *model = scene->system->model;
    const contact_list contacts = scene->dynamics.contacts;
    vec3 point_bar = VEC3_ZERO;
    for (int b = bodies.first; b < bodies.end; b++)
        point_bar += body_demand_adjoint(scene, b, point, sum_bar, scene_bar);
    for (int k = 0; k < contacts.count; k++) {
        const int share = contact_share(model, bodies, &contacts.items[k]);
        if (share)
            point_bar +=
                shifted_contact_adjoint(scene, k, point, spatial_scale(-share, sum_bar), scene_bar);
    }
    for (int k = 0, block = 0; k < model->active_equality_count; k++) {
        const int e = model->active_equalities[k];
        if (model->scene->equalities[e].type <= EQUALITY_WELD)
            point_bar +=
                anchor_adjoint(scene, e, block, bodies, point, sum_bar, &scene_bar->dynamics);
        block += anchor_block_count(model, e);
    }
    return point_bar;
}

void load_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                  const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const pose site = object_pose(scene, sensor->object);
    const body_run bodies = carried_bodies(scene->system->model, sensor->object);
    const spatial load = carried_load(scene, bodies, site.position);

    const vec3 vector_bar = mat3_apply(site.rotation, vec3_load(values_bar));
    spatial load_bar = SPATIAL_ZERO;
    *(sensor->type == SENSOR_FORCE ? &load_bar.linear : &load_bar.angular) = vector_bar;
    const vec3 turn_bar =
        vec3_cross(load_bar.linear, load.linear) + vec3_cross(load_bar.angular, load.angular);
    const vec3 position_bar =
        carried_load_adjoint(scene, bodies, site.position, load_bar, scene_bar);
    object_pose_adjoint(scene, sensor->object, position_bar, turn_bar, scene_bar);
}
