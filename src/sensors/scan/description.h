// Lidars and depth cameras as plain data: rays that are fixed in a site.
#ifndef SENSORS_SCAN_DESCRIPTION_H
#define SENSORS_SCAN_DESCRIPTION_H

#include "src/sensors/description.h"

typedef struct {
    origin origin;
    sensor_object site;
    bool is_camera;  // its directions have a z of -1, so that they count depth
    size_t shape[2]; // the second is 0 for a list
    int ray_count;
    double *origins;         // [m] in the site's frame, three numbers each; NULL if all start there
    double *directions;      // three numbers each
    double range[2];         // [m] nearer surfaces are passed through, and a miss reads the second
    const char *ghost_names; // of those that it sees, with spaces between
    int *ghosts, ghost_count;
} scanner_description;

typedef struct {
    scanner_description *items;
    int count;
} scanner_list;

#endif
