// The pressure of weakly compressible SPH, by Tait's equation:
//   p = stiffness ((1 + e)^7 - 1),  e = ramp(fullness - 1 + lead rate).
// It takes the fullness a little ahead, which damps sound and adds no shear.
#ifndef SPH_TAIT_H
#define SPH_TAIT_H

#include "src/sph/stability.h"
#include "src/sph/work.h"

#define TAIT_RAMP_WIDTH ((real)1e-3)

typedef struct {
    lanes stiffness, damping;
    lanes slowness;   // [s/m] half the inverse of the speed of sound; lead = damping slowness
    lanes ahead;      // the ramp's argument
    lanes sixth;      // (1 + e)^6
    lanes pressure;   // [Pa]
    lanes conversion; // of a pressure to a push
} tait_law;

INLINED tait_law tait_law_of(const sph_work *work, int group)
{
    tait_law law = {.stiffness = sph_property_lanes(work, SPH_STIFFNESS, group),
                    .damping = sph_property_lanes(work, SPH_DAMPING, group)};
    const lanes fullness = work->fullness[group];
    law.slowness =
        (real)0.5 / lanes_root((real)TAIT_POWER * law.stiffness * work->lightness[group]);
    law.ahead = fullness - 1 + law.damping * law.slowness * work->rates[group];
    const lanes ratio = 1 + lanes_ramp(law.ahead, TAIT_RAMP_WIDTH), cube = ratio * ratio * ratio;
    law.sixth = cube * cube;
    law.pressure = law.stiffness * (law.sixth * ratio - 1);
    law.conversion = work->crossing * lanes_inverse_or_zero(fullness * fullness);
    return law;
}

// By group, for the whole substep.
typedef struct {
    lanes *pressures; // [Pa]
    lanes *pushes;
} sph_pressures;

// Writes the pressures, and sets the work's pushes.
void sph_tait(const sph_work *work, sph_pressures found);

#endif
