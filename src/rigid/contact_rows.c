#include "src/rigid/contact_rows.h"

// A spatial force for each lane, by components.
typedef struct {
    wide torque[3], force[3];
} edge_forces;

static void add_direction(wide components[3], vec3 direction, wide amounts)
{
    for (int k = 0; k < 3; k++)
        components[k] = wide_scale_add(direction[k], amounts, components[k]);
}

// What a unit force in each row does to the second body, at the contact point.
static edge_forces edges_of(const contact *c, const material *m, int dimension, int block)
{
    const vec3 directions[5] = {c->axes.y, c->axes.z, c->axes.x, c->axes.y, c->axes.z};
    edge_forces edges = {0};
    add_direction(edges.force, c->axes.x, edge_lanes(dimension, block));
    for (int j = 2 * block; j < 2 * block + 2 && j < dimension - 1; j++)
        add_direction(j < 2 ? edges.force : edges.torque, directions[j],
                      m->friction[j] * edge_signs(j));
    return edges;
}

// Writes sign S_i . edge for each listed dof; `point` is from those dofs' origin.
static void project_edges(const edge_forces *edges, vec3 point, double sign, const spatial *axes,
                          const int *dofs, int count, wide *jacobian)
{
    wide torque[3], force[3];
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        force[k] = sign * edges->force[k];
        torque[k] = sign * (edges->torque[k] + point[next] * edges->force[last] -
                            point[last] * edges->force[next]);
    }
    for (int n = 0; n < count; n++) {
        const spatial *axis = &axes[dofs[n]];
        wide angular = axis->angular[0] * torque[0], linear = axis->linear[0] * force[0];
        for (int k = 1; k < 3; k++) {
            angular = wide_scale_add(axis->angular[k], torque[k], angular);
            linear = wide_scale_add(axis->linear[k], force[k], linear);
        }
        jacobian[n] = angular + linear;
    }
}

// The dofs that move one body and not the other: the ends of the two paths from their roots.
static void unshared_dofs(const tree_pattern *pattern, const int last[2], tree_part own[2])
{
    int a = last[0], b = last[1];
    if (a < 0 || b < 0) a = b = -1;
    while (a != b) {
        if (a > b)
            a = pattern->parent[a];
        else
            b = pattern->parent[b];
    }
    const int shared = a < 0 ? 0 : pattern->depth[a] + 1;
    for (int side = 0; side < 2; side++)
        own[side] = last[side] < 0
                        ? (tree_part){pattern->column, 0}
                        : (tree_part){pattern->column + pattern->offset[last[side]] + shared,
                                      pattern->depth[last[side]] + 1 - shared};
}

static const int *join_dofs(const tree_part own[2], arena *memory)
{
    if (own[0].count == 0 || own[1].count == 0) return own[own[0].count == 0].indices;
    int *dofs = ARENA_ARRAY(memory, int, own[0].count + own[1].count);
    if (!dofs) return NULL;
    memcpy(dofs, own[0].indices, sizeof *dofs * (size_t)own[0].count);
    memcpy(dofs + own[0].count, own[1].indices, sizeof *dofs * (size_t)own[1].count);
    return dofs;
}

bool contact_blocks(const rigid_system *system, const kinematics *placed, const double *qvel,
                    const contact *c, arena *memory, row_block *blocks)
{
    const rigid_model *model = system->model;
    const geom_description *geoms = model->scene->geoms;
    const int bodies[2] = {geoms[c->geoms.first].body, geoms[c->geoms.second].body};
    tree_part own[2];
    unshared_dofs(&model->pattern,
                  (int[]){model->bodies[bodies[0]].dof, model->bodies[bodies[1]].dof}, own);
    const int count = own[0].count + own[1].count, *dofs = join_dofs(own, memory);

    const int dimension = contact_dimension(model->scene, c->geoms);
    material m = contact_material(system, c->geoms);
    const contact_softness soft = contact_softness_of(system, c, &m, dimension);
    const row_law law = softness_law(soft.given, least_time_constant(model));

    for (int b = 0; b < contact_block_count(dimension); b++) {
        wide *jacobian = ARENA_ARRAY(memory, wide, count);
        if (!dofs || !jacobian) return false;
        const edge_forces edges = edges_of(c, &m, dimension, b);
        for (int side = 0; side < 2; side++)
            if (own[side].count)
                project_edges(&edges, c->point.position - body_origin(model, placed, bodies[side]),
                              side ? 1 : -1, placed->axes, own[side].indices, own[side].count,
                              jacobian + side * own[0].count);
        const wide lanes = edge_lanes(dimension, b);
        blocks[b] = (row_block){.weight = soft.scale * law.weight * lanes,
                                .upper = wide_splat(INFINITY),
                                .jacobian = jacobian,
                                .dofs = dofs,
                                .count = count,
                                .may_branch = own[0].count && own[1].count};
        blocks[b].offset = law.damping * block_apply(&blocks[b], qvel) + law.spring * lanes;
    }
    return true;
}
