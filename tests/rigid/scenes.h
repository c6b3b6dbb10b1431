// Scenes that several tests share.
#ifndef TESTS_RIGID_SCENES_H
#define TESTS_RIGID_SCENES_H

// One of everything: each joint, shape, contact dimension, limit, actuator and way of mixing, a
// tree on a static body, a lone free body and a lone slider. It starts with its limits broken and
// its shapes overlapping, each by less than the width of its impedance curve.
extern const char MENAGERIE[];

// One of each equality, transmission and spatial tendon, with a mocap body, gravity compensation,
// a medium and elliptic cones.
extern const char WORKSHOP[];

// An arm with no damping and no friction loss, whose gradients are then one-sided.
extern const char BARE_ARM[];

#endif
