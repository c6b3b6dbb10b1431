#include "src/rigid/paths.h"

void unshared_paths(const rigid_model *model, const int bodies[2], tree_part own[2])
{
    for (int side = 0; side < 2; side++) own[side] = body_path(model, bodies[side]);
    while (own[0].count && own[1].count && *own[0].indices == *own[1].indices)
        for (int side = 0; side < 2; side++)
            own[side] = (tree_part){own[side].indices + 1, own[side].count - 1};
}

const int *paths_join(const tree_part paths[2], arena *memory)
{
    if (paths[0].count == 0 || paths[1].count == 0) return paths[paths[0].count == 0].indices;
    int *dofs = ARENA_ARRAY(memory, int, paths[0].count + paths[1].count);
    if (!dofs) return NULL;
    memcpy(dofs, paths[0].indices, sizeof *dofs * (size_t)paths[0].count);
    memcpy(dofs + paths[0].count, paths[1].indices, sizeof *dofs * (size_t)paths[1].count);
    return dofs;
}

void lanes_project(const lane_forces *forces, vec3 point, double sign, const spatial *axes,
                   tree_part path, wide *jacobian)
{
    if (path.count == 0) return;
    wide torque[3], force[3];
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        force[k] = sign * forces->force[k];
        torque[k] = sign * (forces->torque[k] + point[next] * forces->force[last] -
                            point[last] * forces->force[next]);
    }
    for (int n = 0; n < path.count; n++) {
        const spatial *axis = &axes[path.indices[n]];
        wide angular = axis->angular[0] * torque[0], linear = axis->linear[0] * force[0];
        for (int k = 1; k < 3; k++) {
            angular = wide_scale_add(axis->angular[k], torque[k], angular);
            linear = wide_scale_add(axis->linear[k], force[k], linear);
        }
        jacobian[n] = angular + linear;
    }
}
