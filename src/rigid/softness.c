#include "src/rigid/softness.h"

row_law softness_law(softness given, double least_time)
{
    const impedance d = impedance_at(given.solimp, given.violation);
    const spring_damper gains = reference_gains(given.solref, least_time, d.end);
    return (row_law){d.value / larger(given.inverse_weight * (1 - d.value), TINY * d.value),
                     gains.damping, gains.stiffness * d.value * given.violation,
                     gains.stiffness * d.value};
}
