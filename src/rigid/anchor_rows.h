// Connect and weld equalities, which tie two anchors together.
//
// The first block is the distance from the second anchor to the first, in world axes. A weld's
// second block is torquescale times the vector part s of the quaternion (w, s) that turns the
// second anchor's axes onto the first's. Both subtract their J' v from the reference.
#ifndef RIGID_ANCHOR_ROWS_H
#define RIGID_ANCHOR_ROWS_H

#include "src/rigid/attachment.h"
#include "src/rigid/bias.h"
#include "src/rigid/block.h"
#include "src/rigid/softness.h"

// Where eq_data holds what.
enum {
    ANCHOR_OWN = 0,
    ANCHOR_OTHER = 3,
    WELD_QUATERNION = 6,
    WELD_TORQUE_SCALE = 10,
    EQUALITY_WIDTH = 11
};

attachment equality_anchor(const rigid_model *model, const rigid_parameters *p, int e, int side);

static inline int anchor_block_count(const rigid_model *model, int e)
{
    return model->scene->equalities[e].type == EQUALITY_WELD ? 2 : 1;
}

typedef struct {
    attachment ends[2];
    int dofs[2];
    vec3 positions[2], points[2]; // in the world, and from each one's origin
    bool is_weld;
    quat turn;           // (w, s)
    double torque_scale; // zero for a connect
    vec3 errors[2];      // of each block
    double distance;     // the length of both together, which sets the impedance
} anchor_pair;

anchor_pair anchor_pair_of(const rigid_system *system, const kinematics *placed, int e);

static inline softness anchor_softness(const rigid_system *system, int e, const anchor_pair *pair,
                                       int block)
{
    const double *weights = block ? system->weights.turns : system->weights.bodies;
    return (softness){system->parameters.eq_solref + 2 * e, system->parameters.eq_solimp + 5 * e,
                      pair->distance, weights[pair->ends[0].body] + weights[pair->ends[1].body]};
}

// The rate of s under a relative spin x: (w x + x cross s) / 2.
static inline vec3 turn_rate(quat turn, vec3 x)
{
    return 0.5 * (turn[0] * x + vec3_cross(x, quat_vector(turn)));
}

// The torque that forces f in those rows give: the transpose.
static inline vec3 turn_torque(quat turn, vec3 f)
{
    return turn_rate(quat_conjugate(turn), f);
}

// Writes anchor_block_count() blocks. Returns false if there is no memory.
bool anchor_blocks(const rigid_system *system, const kinematics *placed, const body_motions *moving,
                   int e, arena *memory, row_block *blocks);

// Completes eq_data between bodies from their poses at qpos0.
// The bodies' `orientations` there give a weld's quaternion the sign that the file implies.
void anchors_settle(const rigid_system *system, const kinematics *reference,
                    const quat *orientations);

#endif
