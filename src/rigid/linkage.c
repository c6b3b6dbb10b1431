#include "src/rigid/linkage.h"

site_pair site_pair_of(const rigid_system *system, const kinematics *placed, int first, int second)
{
    site_pair pair = {0};
    for (int side = 0; side < (second < 0 ? 1 : 2); side++) {
        pair.ends[side] =
            site_attachment(system->model, &system->parameters, side ? second : first);
        pair.positions[side] = attachment_position(placed, pair.ends[side]);
    }
    unshared_paths(system->model, (int[]){pair.ends[0].body, pair.ends[1].body}, pair.paths);
    return pair;
}

void site_pair_row(const rigid_model *model, const kinematics *placed, const site_pair *pair,
                   vec3 force, vec3 torque, int *indices, double *values)
{
    for (int side = 0; side < 2; side++) {
        const vec3 point =
            pair->positions[side] - body_origin(model, placed, pair->ends[side].body);
        const spatial pull = spatial_scale(side ? -1 : 1, spatial_force_at(point, force, torque));
        for (int k = 0; k < pair->paths[side].count; k++) {
            const int i = *indices++ = pair->paths[side].indices[k];
            *values++ = spatial_dot(placed->axes[i], pull);
        }
    }
}
