// Elastomer tactile pads as plain data.
#ifndef SENSORS_PAD_DESCRIPTION_H
#define SENSORS_PAD_DESCRIPTION_H

#include "src/base/property.h"
#include "src/sensors/description.h"

typedef enum {
    PAD_DILATE_SCALE,
    PAD_SHEAR_SCALE,
    PAD_LAMBDA_D,
    PAD_LAMBDA_S,
    PAD_NORMAL_EXPONENT,
    PAD_COMPRESSIBILITY,
    PAD_THICKNESS, // a field only where it starts above 0
    PAD_PROPERTY_COUNT
} pad_property;

extern const property_info pad_properties[PAD_PROPERTY_COUNT];

typedef struct {
    origin origin;
    sensor_object object; // a geom, or a body for its geoms that can touch
    int sample_count;
} pad_track;

typedef struct {
    origin origin;
    sensor_object gel; // a geom
    double properties[PAD_PROPERTY_COUNT];
    int counts[2]; // of a grid of markers on a box's top; zeros for a list
    int marker_count;
    double *points; // [m] of a list, in the geom's frame
    double *areas;  // [m^2] or NULL, for the square of each one's distance from its nearest
    pad_track *tracks;
    int track_count;
} pad_description;

typedef struct {
    pad_description *items;
    int count;
} pad_list;

#endif
