// The adjoint of a kind of force field.
#ifndef ADJOINT_FORCES_KIND_H
#define ADJOINT_FORCES_KIND_H

#include "adjoint/forces/forces.h"
#include "src/forces/kind.h"

// Adds to `bar`, whose values are the field's own. Returns the effect, which it works out anyway.
typedef force_effect force_kind_adjoint(const force_query *query, force_effect effect_bar,
                                        force_bar *bar);

force_kind_adjoint constant_force_adjoint, wind_force_adjoint, point_force_adjoint,
    drag_force_adjoint, vortex_force_adjoint, noise_force_adjoint, turbulence_force_adjoint,
    extension_force_adjoint;

force_kind_adjoint *force_kind_adjoint_of(force_type type);

#endif
