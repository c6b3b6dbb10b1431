// Tests of the form: this scene, run from its keyframe "go", ends with this value.
#ifndef TESTS_RIGID_OUTCOME_H
#define TESTS_RIGID_OUTCOME_H

#include "tests/support/testing.h"

typedef struct {
    const char *name, *scene, *overrides;
    int steps;
    const char *field;
    size_t entry;
    double wanted, tolerance;
} outcome;

// Gravity is 10 and the timestep 0.001, unless overridden.
#define SCENE(world, sections, key)                                                \
    "<mujoco><compiler angle='radian'/><option gravity='0 0 -10' timestep='0.001'" \
    " tolerance='1e-14'/><worldbody>" world "</worldbody>" sections                \
    "<keyframe><key name='go' " key "/></keyframe></mujoco>"

// A mass of 2 on a joint named j that slides along `axis`.
#define SLIDER(axis, attributes)                                          \
    "<body><joint name='j' type='slide' axis='" axis "' " attributes "/>" \
    "<geom size='0.1' mass='2'/></body>"

void assert_outcomes(const outcome *outcomes, size_t count);

#endif
