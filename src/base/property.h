// A parameter of materials, which is both an attribute in a scene and a field of a body.
#ifndef BASE_PROPERTY_H
#define BASE_PROPERTY_H

typedef struct {
    const char *name, *unit;
    int width;           // numbers in one value
    double lower, upper; // the field's bounds, which the value may reach
    unsigned materials;  // a bit for each that has it
    double usual[3];     // the default
    const char *remedy;  // for a value out of bounds
} property_info;

#endif
