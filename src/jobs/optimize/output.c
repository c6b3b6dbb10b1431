// The best rollout, as the trajectory file that `pullback run` would write.
#include <strings.h>

#include "src/io/csv.h"
#include "src/io/npz.h"
#include "src/io/path.h"
#include "src/jobs/optimize/result.h"

static bool is_npz(const char *path)
{
    return strcasecmp(path_extension(path), "npz") == 0;
}

pb_status output_check_path(const char *path, pb_error *error)
{
    if (!is_npz(path) && strcasecmp(path_extension(path), "csv") != 0)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the output needs a name that ends in .csv or .npz, not '%s'", path);
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    staged_file_discard(&file);
    return PB_OK;
}

static pb_status write_rows(const problem *p, const double *table, const staged_file *file,
                            npz_writer *npz, pb_error *error)
{
    for (size_t row = 0; row <= p->steps; row++, table += p->width) {
        const double time = (double)row * p->timestep;
        TRY(npz ? npz_write_row(npz, time, table, error)
                : csv_write_row(file->stream, file->path, time, table, p->width, error));
    }
    return npz ? npz_finish(npz, NULL, NULL, error) : PB_OK;
}

static pb_status write_draft(const problem *p, const double *table, staged_file *file,
                             pb_error *error)
{
    const pb_field_info **fields =
        ARENA_ARRAY(&file->memory, const pb_field_info *, p->channel_count);
    if (!fields) return error_no_memory(error);
    for (size_t i = 0; i < p->channel_count; i++) fields[i] = p->channels[i].info;
    const trajectory_layout layout = {fields, p->channel_count};
    if (!is_npz(file->path)) {
        TRY(csv_write_header(file->stream, file->path, layout, error));
        return write_rows(p, table, file, NULL, error);
    }
    npz_writer *npz = npz_new(file, layout, error);
    const pb_status status = npz ? write_rows(p, table, file, npz, error) : error->status;
    npz_free(npz);
    return status;
}

pb_status output_write(const problem *p, const double *table, const char *path, pb_error *error)
{
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    const pb_status status = write_draft(p, table, &file, error);
    if (status == PB_OK) return staged_file_commit(&file, error);
    staged_file_discard(&file);
    return status;
}
