#include "adjoint/rigid/collision.h"

#include "adjoint/geometry/contact/collide.h"
#include "adjoint/geometry/contact/touch.h"
#include "adjoint/rigid/geoms.h"

void geom_shape_adjoint(const rigid_model *model, const kinematics *placed, int g,
                        const shape *placed_shape, const shape *shape_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    const geom_description *geom = &model->scene->geoms[g];
    const int body = geom->body;
    const vec3 turn_bar = mat3_turn_adjoint(placed_shape->axes, shape_bar->axes);
    body_point_adjoint(model, placed, body, placed_shape->position, shape_bar->position, turn_bar,
                       placed_bar);
    system_bar->geoms[g].position +=
        mat3_apply_transposed(placed->poses[body].rotation, shape_bar->position);
    system_bar->geoms[g].turn += mat3_apply_transposed(placed_shape->axes, turn_bar);
    const rigid_parameters *p_bar = &system_bar->parameters;
    vec3_add_to(geom->type == SHAPE_MESH ? p_bar->mesh_scale + 3 * geom->asset
                                         : p_bar->geom_size + 3 * g,
                shape_bar->size);
}

collider_bar geom_collider_bar(const rigid_model *model, int g, const rigid_system_bar *system_bar)
{
    const geom_description *geom = &model->scene->geoms[g];
    collider_bar bar = {0};
    if (geom->type == SHAPE_HEIGHT_FIELD)
        bar.field = height_field_bar_view(model, geom->asset, &system_bar->parameters);
    return bar;
}

void geom_collider_adjoint(const rigid_system *system, const kinematics *placed, int g,
                           const collider *c, const shape *shape_bar,
                           const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    if (c->type != SHAPE_MESH) {
        geom_shape_adjoint(model, placed, g, &c->shape, shape_bar, placed_bar, system_bar);
        return;
    }
    const rigid_mesh *mesh = &model->meshes[model->scene->geoms[g].asset];
    const shape frame = geom_shape(system, placed, g);
    shape frame_bar = *shape_bar;
    frame_bar.axes = mat3_multiply(shape_bar->axes, mat3_transpose(mesh->rotation));
    const vec3 center_bar = mat3_apply_adjoint(frame.axes, mesh_point(mesh, frame.size, VEC3_ZERO),
                                               shape_bar->position, &frame_bar.axes);
    frame_bar.size += mesh_point_adjoint(mesh, VEC3_ZERO, center_bar);
    geom_shape_adjoint(model, placed, g, &frame, &frame_bar, placed_bar, system_bar);
}

void geom_touch_adjoint(const rigid_system *system, const kinematics *placed, geom_pair geoms,
                        const touch *point, touch point_bar, vec3 axis_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    const collider first = geom_collider(system, placed, geoms.first);
    const collider second = geom_collider(system, placed, geoms.second);
    collider_bar first_bar = geom_collider_bar(system->model, geoms.first, system_bar);
    collider_bar second_bar = {.shape.axes.z = axis_bar};
    collide_adjoint(&first, &second, point, point_bar, &first_bar, &second_bar);
    geom_collider_adjoint(system, placed, geoms.first, &first, &first_bar.shape, placed_bar,
                          system_bar);
    geom_collider_adjoint(system, placed, geoms.second, &second, &second_bar.shape, placed_bar,
                          system_bar);
}

void collision_adjoint(const rigid_system *system, const kinematics *placed, const contact *c,
                       const contact *c_bar, const kinematics_bar *placed_bar,
                       const rigid_system_bar *system_bar)
{
    const geom_description *geoms = system->model->scene->geoms;
    const bool follows_axis =
        tangent_follows_axis(geoms[c->geoms.first].type, geoms[c->geoms.second].type);
    const vec3 hint = follows_axis ? geom_shape(system, placed, c->geoms.second).axes.z
                                   : touch_default_hint(c->point.normal);
    touch point_bar = c_bar->point;
    vec3 hint_bar = VEC3_ZERO;
    touch_axes_adjoint(c->point.normal, hint, c_bar->axes, &point_bar.normal, &hint_bar);
    geom_touch_adjoint(system, placed, c->geoms, &c->point, point_bar,
                       follows_axis ? hint_bar : VEC3_ZERO, placed_bar, system_bar);
}
