#include "src/sensors/load.h"

#include "src/rigid/outputs.h"

body_run carried_bodies(const rigid_model *model, sensor_object site)
{
    body_run bodies = subtree_of(model, object_body(model, site));
    if (bodies.first == 0) bodies.first = 1;
    return bodies;
}

spatial body_demand(const sensed_scene *scene, int body, const point_motion *center)
{
    const inertia *own = &scene->dynamics.placed.inertias[body];
    const double *applied = scene->inputs.xfrc_applied + 6 * body;
    const vec3 torque = mat3_apply(own->rotational, center->spin_rate) +
                        vec3_cross(center->spin, mat3_apply(own->rotational, center->spin));
    return (spatial){torque - vec3_load(applied + 3),
                     own->mass * center->acceleration - vec3_load(applied)};
}

static void add_load(spatial *sum, double sign, vec3 offset, spatial load)
{
    spatial_accumulate(sum, sign, spatial_force_at(offset, load.linear, load.angular));
}

static void subtract_anchors(const sensed_scene *scene, body_run bodies, vec3 point, spatial *sum)
{
    const rigid_model *model = scene->system->model;
    for (int k = 0, block = 0; k < model->active_equality_count; k++) {
        const int e = model->active_equalities[k];
        const block_force *solved = scene->dynamics.solution.forces + block;
        block += anchor_block_count(model, e);
        if (model->scene->equalities[e].type > EQUALITY_WELD) continue;
        const anchor_pair pair = anchor_pair_of(scene->system, &scene->dynamics.placed, e);
        const spatial load = anchor_load(&scene->dynamics.placed, &pair, solved);
        for (int side = 0; side < 2; side++)
            add_load(sum, -anchor_share(bodies, &pair, side), pair.positions[side] - point, load);
    }
}

spatial carried_load(const sensed_scene *scene, body_run bodies, vec3 point)
{
    const rigid_model *model = scene->system->model;
    const dynamics *d = &scene->dynamics;
    spatial sum = SPATIAL_ZERO;
    for (int b = bodies.first; b < bodies.end; b++) {
        const vec3 center = body_center(model, &d->placed, b);
        const point_motion m = point_motion_of(scene, b, center);
        add_load(&sum, 1, center - point, body_demand(scene, b, &m));
    }
    for (int k = 0; k < d->contacts.count; k++) {
        const contact *c = &d->contacts.items[k];
        const int share = contact_share(model, bodies, c);
        if (share) add_load(&sum, -share, c->point.position - point, contact_world_load(scene, k));
    }
    subtract_anchors(scene, bodies, point, &sum);
    return sum;
}

void load_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    const pose site = object_pose(scene, sensor->object);
    const spatial load =
        carried_load(scene, carried_bodies(scene->system->model, sensor->object), site.position);
    vec3_store(values,
               mat3_apply_transposed(site.rotation,
                                     sensor->type == SENSOR_FORCE ? load.linear : load.angular));
}
