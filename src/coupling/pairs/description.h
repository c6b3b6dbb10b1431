// The impulse coupler between two kinds of deformable matter, as plain data.
#ifndef COUPLING_PAIRS_DESCRIPTION_H
#define COUPLING_PAIRS_DESCRIPTION_H

// Each solver has a description. This one's settings are all the coupler's.
typedef struct {
    char nothing;
} pairs_description;

#endif
