#include "adjoint/rigid/collision.h"

#include "adjoint/geometry/touch.h"

static void geom_shape_adjoint(const rigid_model *model, const kinematics *placed, int g,
                               const shape *placed_shape, const shape *shape_bar,
                               const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    const int body = model->scene->geoms[g].body;
    const vec3 turn_bar = mat3_turn_adjoint(placed_shape->axes, shape_bar->axes);
    body_point_adjoint(model, placed, body, placed_shape->position, shape_bar->position, turn_bar,
                       placed_bar);
    system_bar->geoms[g].position +=
        mat3_apply_transposed(placed->poses[body].rotation, shape_bar->position);
    system_bar->geoms[g].turn += mat3_apply_transposed(placed_shape->axes, turn_bar);
    vec3_add_to(system_bar->parameters.geom_size + 3 * g, shape_bar->size);
}

void collision_adjoint(const rigid_system *system, const kinematics *placed, const contact *c,
                       const contact *c_bar, const kinematics_bar *placed_bar,
                       const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    const shape_type first_type = model->scene->geoms[c->geoms.first].type;
    const shape_type second_type = model->scene->geoms[c->geoms.second].type;
    const shape first = geom_shape(system, placed, c->geoms.first);
    const shape second = geom_shape(system, placed, c->geoms.second);
    const bool follows_axis = tangent_follows_axis(first_type, second_type);

    shape first_bar = {0}, second_bar = {0};
    touch point_bar = c_bar->point;
    vec3 hint_bar = VEC3_ZERO;
    touch_axes_adjoint(c->point.normal,
                       follows_axis ? second.axes.z : touch_default_hint(c->point.normal),
                       c_bar->axes, &point_bar.normal, &hint_bar);
    if (follows_axis) second_bar.axes.z = hint_bar;
    touch_find_adjoint(first_type, &first, second_type, &second, &c->point, point_bar, &first_bar,
                       &second_bar);
    geom_shape_adjoint(model, placed, c->geoms.first, &first, &first_bar, placed_bar, system_bar);
    geom_shape_adjoint(model, placed, c->geoms.second, &second, &second_bar, placed_bar,
                       system_bar);
}
