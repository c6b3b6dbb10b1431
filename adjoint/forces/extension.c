#include "src/forces/extension.h"
#include "adjoint/forces/kind.h"

force_effect extension_force_adjoint(const force_query *query, force_effect effect_bar,
                                     force_bar *bar)
{
    const pb_force *given = query->constants;
    const pb_force_query at = public_query(query);
    double acceleration[3] = {0}, acceleration_bar[3];
    pb_force_bar own = {.parameters = bar->values + FORCE_OWN_VALUES};
    vec3_store(acceleration_bar, effect_bar.push);
    given->adjoint(&at, acceleration_bar, &own);
    bar->position += vec3_load(own.position);
    bar->velocity += vec3_load(own.velocity);

    // With no gain the substep did not ask, and so did not see whether this is finite.
    given->acceleration(&at, acceleration);
    return (force_effect){.push = vec3_load(acceleration)};
}
