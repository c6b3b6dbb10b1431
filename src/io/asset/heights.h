// Files of heights on a grid.
#ifndef IO_ASSET_HEIGHTS_H
#define IO_ASSET_HEIGHTS_H

#include "src/io/asset/file.h"

enum { MOST_HEIGHTS_A_SIDE = 1 << 14 };

typedef struct {
    int row_count, column_count;
    double *heights; // by rows, from the least y; in any unit
} height_grid;

// Reads a PNG image, whose top is the greatest y, or else MuJoCo's binary format: the two counts
// as 32-bit integers, then floats.
pb_status heights_read(asset_file *file, height_grid *grid);

#endif
