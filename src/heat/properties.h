// The parameters of elements: each is an attribute in a scene, and a field of the body.
#ifndef HEAT_PROPERTIES_H
#define HEAT_PROPERTIES_H

#include "src/base/property.h"
#include "src/heat/description.h"

// Their `materials` have a bit for each cell_type that may have the property.
extern const property_info heat_properties[HEAT_PROPERTY_COUNT];

// The name and the unit of each kind of term's value.
extern const char *const heat_term_values[HEAT_TERM_KINDS][2];

#endif
