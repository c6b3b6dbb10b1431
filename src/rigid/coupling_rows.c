#include "src/rigid/coupling_rows.h"

#include "src/rigid/anchor_rows.h"

coupled_sources coupling_sources(const rigid_model *model, const rigid_parameters *parameters,
                                 const inverse_weights *weights, int e, int side)
{
    const equality_description *equality = &model->scene->equalities[e];
    const int i = equality->objects[side];
    if (equality->type == EQUALITY_TENDON)
        return (coupled_sources){weights->tendon_lengths + i, weights->tendons + i};
    return (coupled_sources){parameters->qpos0 + model->joints[i].qpos,
                             weights->dofs + model->joints[i].dof};
}

coupling coupling_of(const rigid_system *system, const double *qpos, const linkage *tendons, int e)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    const equality_description *equality = &model->scene->equalities[e];
    coupling c = {.side_count = equality->objects[1] < 0 ? 1 : 2,
                  .given = {p->eq_solref + 2 * e, p->eq_solimp + 5 * e, 0, 0}};
    for (int side = 0; side < c.side_count; side++) {
        const int i = equality->objects[side];
        const coupled_sources sources = coupling_sources(model, p, &system->weights, e, side);
        c.sides[side] =
            equality->type == EQUALITY_TENDON
                ? tendons[i]
                : (linkage){qpos[model->joints[i].qpos], dof_row(model, model->joints[i].dof)};
        *(side ? &c.y : &c.given.violation) = c.sides[side].length - *sources.reference;
        c.given.inverse_weight += *sources.inverse_weight;
    }
    double value = 0;
    for (int n = COUPLING_DEGREE; n >= 0; n--) {
        c.bend = c.bend * c.y + 2 * c.slope;
        c.slope = c.slope * c.y + value;
        value = value * c.y + p->eq_data[EQUALITY_WIDTH * e + n];
    }
    c.given.violation -= value;
    return c;
}

bool coupling_block(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                    int e, arena *memory, row_block *block)
{
    const coupling c = coupling_of(system, state->qpos, tendons, e);
    const row_law law = softness_law(c.given, least_time_constant(system->model));
    const sparse_row first = c.sides[0].row, second = c.sides[1].row;
    const tree_part parts[2] = {{first.indices, first.count}, {second.indices, second.count}};
    *block = (row_block){.weight = {law.weight},
                         .lower = wide_splat(-INFINITY),
                         .upper = wide_splat(INFINITY),
                         .jacobian = ARENA_ARRAY(memory, wide, first.count + second.count),
                         .dofs = paths_join(parts, memory),
                         .count = first.count + second.count,
                         .may_branch = true};
    if (memory->failed) return false;
    for (int k = 0; k < first.count; k++) block->jacobian[k] = (wide){first.values[k]};
    for (int k = 0; k < second.count; k++)
        block->jacobian[first.count + k] = (wide){-c.slope * second.values[k]};
    block->offset = law.damping * block_apply(block, state->qvel) + (wide){law.spring};
    return true;
}
