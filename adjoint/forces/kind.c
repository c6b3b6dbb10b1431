#include "adjoint/forces/kind.h"

force_kind_adjoint *force_kind_adjoint_of(force_type type)
{
    static force_kind_adjoint *const adjoints[FORCE_TYPE_COUNT] = {
        constant_force_adjoint,   wind_force_adjoint,     point_force_adjoint,
        drag_force_adjoint,       vortex_force_adjoint,   noise_force_adjoint,
        turbulence_force_adjoint, extension_force_adjoint};
    return adjoints[type];
}
