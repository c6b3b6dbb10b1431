// The parameters of materials: each is an attribute in a scene, and a field of the body.
#ifndef MPM_PROPERTIES_H
#define MPM_PROPERTIES_H

#include "src/base/property.h"
#include "src/mpm/description.h"

extern const property_info mpm_properties[PROPERTY_COUNT];

static inline bool material_has(mpm_material material, mpm_property property)
{
    return mpm_properties[property].materials >> material & 1;
}

#endif
