#include "src/rigid/mass.h"

// An inertia about the origin, where inertias add.
typedef struct {
    mat3 rotational;
    wide moments; // mass times centre, and the mass in the last lane
} composite;

static void composite_add(composite *sum, composite part)
{
    sum->rotational = mat3_add(sum->rotational, part.rotational);
    sum->moments += part.moments;
}

static composite composite_of(const inertia *body)
{
    return (composite){
        mat3_scale_add(body->mass, mat3_point_inertia(body->center), body->rotational),
        body->mass * (body->center + (wide){0, 0, 0, 1})};
}

// The motion's last lanes are zero, so the mass drops out of the cross products.
static spatial composite_apply(const composite *body, const spatial *motion)
{
    return (spatial){mat3_apply(body->rotational, motion->angular) +
                         vec3_cross(body->moments, motion->linear),
                     wide_scale_add(body->moments[3], motion->linear,
                                    vec3_cross(motion->angular, body->moments))};
}

double *mass_matrix(const rigid_system *system, const kinematics *placed, arena *memory,
                    arena *scratch)
{
    const rigid_model *model = system->model;
    const tree_pattern *pattern = &model->pattern;
    double *values = ARENA_ARRAY(memory, double, pattern->offset[model->dof_count]);
    composite *composites = ARENA_ZEROED(scratch, composite, model->dof_count + 1);
    if (!values || !composites) return NULL;
    composites++; // index -1 takes what is static

    for (int b = 1; b < model->body_count; b++)
        composite_add(&composites[model->bodies[b].dof], composite_of(&placed->inertias[b]));
    const spatial *axes = placed->axes;
    for (int i = model->dof_count - 1; i >= 0; i--) {
        const spatial momentum = composite_apply(&composites[i], &axes[i]);
        const int *column = pattern->column;
        for (int at = pattern->offset[i]; at < pattern->offset[i + 1]; at += WIDE_LANES)
            wide_store(values + at, wide_sums(spatial_products(axes[column[at]], momentum),
                                              spatial_products(axes[column[at + 1]], momentum),
                                              spatial_products(axes[column[at + 2]], momentum),
                                              spatial_products(axes[column[at + 3]], momentum)));
        values[tree_entry(pattern, i, i)] += system->parameters.dof_armature[i];
        composite_add(&composites[pattern->parent[i]], composites[i]);
    }
    return values;
}
