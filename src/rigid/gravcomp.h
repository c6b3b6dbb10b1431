// Gravity compensation: a force -gravcomp mass gravity at each body's centre of mass.
#ifndef RIGID_GRAVCOMP_H
#define RIGID_GRAVCOMP_H

#include "src/rigid/motion.h"

static inline bool gravcomp_is_actuated(const rigid_model *model, int dof)
{
    return model->scene->joints[model->dofs[dof].joint].actuator_gravcomp;
}

// Adds to `force`, or to `actuated` on the joints that ask for that. Returns false if there is no
// memory.
bool gravcomp_force(const rigid_system *system, const kinematics *placed, arena *scratch,
                    double *force, double *actuated);

#endif
