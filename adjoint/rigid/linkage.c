#include "adjoint/rigid/linkage.h"

#include <stdint.h>

linkage_bar *linkages_bar_new(const rigid_system *system, const linkage *linkages, int count,
                              const rigid_parameters *parameters_bar, arena *memory)
{
    // The parameters and their cotangents have one layout, which starts with gravity.
    const double *parameters = system->parameters.gravity;
    const size_t bytes = sizeof *parameters * system->model->parameter_count;
    linkage_bar *made = ARENA_ARRAY(memory, linkage_bar, count);
    for (int k = 0; made && k < count; k++) {
        const size_t offset = (uintptr_t)linkages[k].row.values - (uintptr_t)parameters;
        made[k] =
            (linkage_bar){0, offset < bytes ? parameters_bar->gravity + offset / sizeof *parameters
                                            : ARENA_ZEROED(memory, double, linkages[k].row.count)};
    }
    return memory->failed ? NULL : made;
}

spatial site_pair_row_adjoint(const rigid_model *model, const kinematics *placed,
                              const site_pair *pair, vec3 force, vec3 torque,
                              const double *values_bar, spatial *axes_bar, vec3 positions_bar[2])
{
    spatial load_bar = SPATIAL_ZERO;
    for (int side = 0; side < 2; side++) {
        const vec3 point =
            pair->positions[side] - body_origin(model, placed, pair->ends[side].body);
        const spatial pull = spatial_force_at(point, force, torque);
        spatial pull_bar = SPATIAL_ZERO;
        for (int k = 0; k < pair->paths[side].count; k++) {
            const int i = pair->paths[side].indices[k];
            const double value_bar = side ? -*values_bar++ : *values_bar++;
            spatial_accumulate(&axes_bar[i], value_bar, pull);
            spatial_accumulate(&pull_bar, value_bar, placed->axes[i]);
        }
        load_bar = spatial_add(load_bar,
                               (spatial){pull_bar.angular, spatial_velocity_at(pull_bar, point)});
        positions_bar[side] += vec3_cross(force, pull_bar.angular);
    }
    return load_bar;
}
