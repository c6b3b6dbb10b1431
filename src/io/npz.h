// Writes a trajectory as NPZ: `time`, each field as (rows, *shape) with `units/<field>` and, unless
// it is bulk, `labels/<field>`, and the format's version. Rows wait on the disk, so memory stays
// flat.
#ifndef IO_NPZ_H
#define IO_NPZ_H

#include "src/io/staged_file.h"
#include "src/io/trajectory.h"

typedef struct npz_writer npz_writer;

// The file and the layout must outlive the writer. The caller commits or discards the file.
npz_writer *npz_new(staged_file *file, trajectory_layout layout, pb_error *error);
void npz_free(npz_writer *writer);

pb_status npz_write_row(npz_writer *writer, double time, const double *values, pb_error *error);

// A table that has no rows in time, as FOLDER/NAME. Its items are ints, or else doubles.
pb_status npz_add_table(npz_writer *writer, const char *folder, const char *name, const void *items,
                        bool are_ints, const size_t shape[2], pb_error *error);

// Packs the rows into the file's draft, once. `interrupted` may be NULL.
pb_status npz_finish(npz_writer *writer, bool (*interrupted)(void *context), void *context,
                     pb_error *error);

#endif
