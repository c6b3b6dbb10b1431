// The parameters of elements: each is an attribute in a scene, and a field of the body.
#ifndef FEM_PROPERTIES_H
#define FEM_PROPERTIES_H

#include "src/base/property.h"
#include "src/extension/law_fields.h"
#include "src/fem/description.h"

// Their `materials` have a bit for each fem_kind that may have the property.
extern const property_info fem_properties[FEM_PROPERTY_COUNT];

// A body's parameter fields. The same struct holds their cotangents.
typedef struct {
    double *rest;                       // [m] three for each vertex
    double *of[FEM_PROPERTY_COUNT];     // NULL where the body has no such property
    size_t strides[FEM_PROPERTY_COUNT]; // from one element to the next; 0 if they share a value
    const law_fields *law;              // or NULL
    double *all;                        // the solver's, among which the law's lie
} element_parameters;

static inline double *element_property(const element_parameters *parameters, fem_property property,
                                       int element)
{
    return parameters->of[property] + parameters->strides[property] * (size_t)element;
}

#endif
