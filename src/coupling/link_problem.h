// The equations of links.h at one guess of the loads: their residual, and Newton's step from there.
#ifndef COUPLING_LINK_PROBLEM_H
#define COUPLING_LINK_PROBLEM_H

#include "src/coupling/impulses.h"
#include "src/coupling/link_motions.h"
#include "src/rigid/substep.h"

// The arrays of spatial vectors have one for each link, unless they say otherwise.
typedef struct {
    const coupled_scene *scene;
    const solver_context *context;
    const rigid_model *model;
    coupler_frame *frame;
    rigid_frame *rigid;
    int count;
    contact_runs runs;        // the yielding contacts
    const double *free_force; // on the joints, without the points
    double *force, *rates, *numbers;
    link_jacobian jacobian;
    spatial *slopes;  // A, in the blocks of the links' matrix
    spatial *column;  // room for one of each of those blocks
    spatial *carried; // the motions that mocap bodies give
    spatial *loads, *residual, *sizes;
    spatial *step, *motion_step; // dw and dV
    spatial *start;              // w where the step starts
    double error;
    arena_mark frame_mark, scratch_mark; // what comes after them belongs to one trial
} link_problem;

static inline carrier *link_carrier(const link_problem *s, int l)
{
    return &s->frame->carriers[s->scene->model->tool_count + s->frame->links.bodies[l]];
}

// Lists the frame's links, and guesses that their whole loads are those of the last substep.
// Returns false if there is no memory.
bool link_problem_init(link_problem *s, const coupled_scene *scene, const solver_context *context,
                       coupler_frame *frame, rigid_frame *rigid);

// Gives back the memory of the last trial, and puts `loads` into the rigid problem.
void link_problem_load(const link_problem *s);

// Finds the residual and the error at `loads`, and tries the contacts at the motions there.
pb_status link_problem_try(link_problem *s);

// Factors 1 + W A at the last trial. A has the law's slopes if `is_exact`, plus `drag` times what
// it would be if every point stuck. If that is singular, 1 takes its place. Both of these return
// false if there is no memory.
bool link_problem_linearize(const link_problem *s, bool is_exact, double drag, bool *is_regular);
bool link_problem_find_step(const link_problem *s);

#endif
