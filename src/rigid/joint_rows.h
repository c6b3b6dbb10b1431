// Constraints on one joint or tendon: friction loss and limits.
#ifndef RIGID_JOINT_ROWS_H
#define RIGID_JOINT_ROWS_H

#include "src/rigid/block.h"
#include "src/rigid/softness.h"
#include "src/rigid/tendon.h"

typedef enum { DOF_FRICTION, TENDON_FRICTION, JOINT_LIMIT, TENDON_LIMIT } joint_row_kind;

typedef struct {
    joint_row_kind kind;
    int index; // of the dof, tendon or joint
    int side;  // of a limit: 0 the lower, 1 the upper
} joint_row;

// Where a row's numbers are, among the parameters and weights or among their cotangents.
typedef struct {
    double *solref, *solimp, *inverse_weight;
    double *loss;           // of friction
    double *range, *margin; // of a limit
} row_sources;

row_sources joint_row_sources(const rigid_model *model, const rigid_parameters *parameters,
                              const inverse_weights *weights, joint_row row);

static inline bool row_is_limit(joint_row row)
{
    return row.kind >= JOINT_LIMIT;
}

static inline bool row_is_on_tendon(joint_row row)
{
    return row.kind == TENDON_FRICTION || row.kind == TENDON_LIMIT;
}

// What the row acts on. A ball joint's length is its angle, with its axis, which is written to
// `axis`, as the moment arms. Its one limit is the larger end of its range.
linkage joint_row_linkage(const rigid_model *model, joint_row row, const double *qpos,
                          const linkage *tendons, double axis[3]);

// The row is this sign times the moment arms.
static inline double row_sign(joint_row row)
{
    return row.side ? -1 : 1;
}

// Which end of the range a limit row stands for.
int joint_row_bound(const rigid_model *model, joint_row row, const double range[2]);

softness joint_row_softness(const rigid_model *model, joint_row row, row_sources sources,
                            double length);

// Writes the rows that exist at these positions, at most joint_rows_most(), and counts them.
int joint_rows_list(const rigid_system *system, const double *qpos, const linkage *tendons,
                    joint_row *rows);
int joint_rows_most(const rigid_model *model);

// Returns false if there is no memory.
bool joint_row_block(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                     joint_row row, arena *memory, row_block *block);

#endif
