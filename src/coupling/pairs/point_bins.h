// Points in a dense grid of bins, which says which of them are near any box.
#ifndef COUPLING_PAIRS_POINT_BINS_H
#define COUPLING_PAIRS_POINT_BINS_H

#include "src/coupling/pairs/members.h"

typedef struct {
    extent reached;    // by the points, with their reach
    vec3 origin, last; // the last bin along each axis
    double inverse_size, reach;
    int row, layer;    // the bins in each
    int *starts;       // each bin's first place, and then the count
    int *order;        // the point in each place
    float *offsets[3]; // from the origin, by place
} point_bins;

// There is at least one point, and they are about `spacing` [m] apart. False if there is no memory.
bool point_bins_make(const member_point *points, int count, double reach, double spacing,
                     arena *memory, point_bins *bins);

// Lists the points within the reach of a box, and perhaps some just beyond it. Returns their count.
// There must be room for all, and for eight more.
int point_bins_near(const point_bins *bins, const extent *box, int *found);

#endif
