// The parameters of materials: each is an attribute in a scene, and a field of the body.
#ifndef MPM_PROPERTIES_H
#define MPM_PROPERTIES_H

#include "src/mpm/description.h"

typedef struct {
    const char *name, *unit;
    int width;           // numbers in one value
    double lower, upper; // the field's bounds, which the value may reach
    unsigned materials;  // a bit for each that has it
    double usual[3];     // the default
    const char *remedy;  // for a value out of bounds
} property_info;

extern const property_info mpm_properties[PROPERTY_COUNT];

static inline bool material_has(mpm_material material, mpm_property property)
{
    return mpm_properties[property].materials >> material & 1;
}

#endif
