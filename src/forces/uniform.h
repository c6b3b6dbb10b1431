// Fields that are the same everywhere:
//   constant  a = acceleration
//   wind      a stream along the axis
//   drag      a = (linear + quadratic |u - v|) (u - v), in a medium with the velocity u
#ifndef FORCES_UNIFORM_H
#define FORCES_UNIFORM_H

#include "src/forces/stream.h"

enum { CONSTANT_ACCELERATION = FORCE_OWN_VALUES, CONSTANT_VALUES = CONSTANT_ACCELERATION + 3 };
enum { DRAG_LINEAR = FORCE_OWN_VALUES, DRAG_QUADRATIC, DRAG_MEDIUM, DRAG_VALUES = DRAG_MEDIUM + 3 };

extern const force_kind constant_force, wind_force, drag_force;

#endif
