// A body's material from an extension, its *law*, as plain data: what a reader makes of a file.
//
// In all but its stress and its energy, such a body is a neo-Hookean one.
#ifndef EXTENSION_DESCRIPTION_H
#define EXTENSION_DESCRIPTION_H

#include "pullback/extension.h"
#include "src/base/property.h"

enum { MOST_OWN_PARAMETERS = 16, MOST_OWN_NUMBERS = 3 * MOST_OWN_PARAMETERS };

typedef struct {
    property_info info;
    const double *values;
    bool is_each; // there is a value for each particle or element
} law_property;

typedef struct {
    const pb_material *material;
    law_property properties[MOST_OWN_PARAMETERS];
    int property_count;
} law_description;

#endif
