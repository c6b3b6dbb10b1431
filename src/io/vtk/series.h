// Writes grids over time for ParaView: NAME.pvd, which lists NAME_steps/000000.vtu and so on.
//
// The grids wait in a hidden folder until the series is whole, so a failure leaves an earlier
// series as it was.
#ifndef IO_VTK_SERIES_H
#define IO_VTK_SERIES_H

#include "src/io/staged_file.h"
#include "src/io/vtk/grid.h"

typedef struct {
    staged_file list;
    const char *path;               // as the caller gave it, for messages
    const char *folder, *reference; // of the grids; the same as the list spells it
    const char *drafts;             // where they wait
    size_t count;
    arena memory;
} vtk_series;

// After a success, end with one of the last two calls.
pb_status vtk_series_open(vtk_series *series, const char *path, pb_error *error);

// After a failure the series is as it was.
pb_status vtk_series_add(vtk_series *series, double time, const vtk_grid *grid, pb_error *error);

pb_status vtk_series_commit(vtk_series *series, pb_error *error);
void vtk_series_discard(vtk_series *series);

#endif
