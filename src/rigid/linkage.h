// A length that depends on the positions, with its moment arms: a tendon, or a transmission.
#ifndef RIGID_LINKAGE_H
#define RIGID_LINKAGE_H

#include "src/rigid/attachment.h"
#include "src/rigid/paths.h"
#include "src/rigid/row.h"

typedef struct {
    double length;
    sparse_row row; // over the dofs, in any order; a dof may stand in it more than once
} linkage;

// A force and torque at a site, and their opposites at a second one. Dofs that move both sites
// take no part.
typedef struct {
    attachment ends[2];
    tree_part paths[2];
    vec3 positions[2];
} site_pair;

// `second` may be -1, for a force on the first alone.
site_pair site_pair_of(const rigid_system *system, const kinematics *placed, int first, int second);

static inline int site_pair_length(const site_pair *pair)
{
    return pair->paths[0].count + pair->paths[1].count;
}

// Writes site_pair_length() entries of a row.
void site_pair_row(const rigid_model *model, const kinematics *placed, const site_pair *pair,
                   vec3 force, vec3 torque, int *indices, double *values);

#endif
