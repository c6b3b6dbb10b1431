#include "src/forces/kind.h"

#include "src/forces/central.h"
#include "src/forces/extension.h"
#include "src/forces/noise.h"
#include "src/forces/turbulence.h"
#include "src/forces/uniform.h"

const force_kind *force_kind_of(force_type type, const pb_force *extension, arena *memory)
{
    static const force_kind *const kinds[FORCE_EXTENSION] = {
        &constant_force, &wind_force,  &point_force,     &drag_force,
        &vortex_force,   &noise_force, &turbulence_force};
    return type == FORCE_EXTENSION ? extension_force_kind(extension, memory) : kinds[type];
}
