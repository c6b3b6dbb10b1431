#include "src/io/npz.h"

#include <errno.h>
#include <stdlib.h>
#include <zip.h>

#include "src/io/npy.h"

// 1980-01-01, the first date of the ZIP format: the same run gives the same bytes.
enum { FIXED_DOS_DATE = 1 << 5 | 1 };

static const pb_field_info time_info = {.name = "time", .length = 1, .unit = "s"};

// One array's NPY file, which grows row by row after room for its header.
typedef struct {
    const pb_field_info *info;
    FILE *rows;
} spool;

typedef struct {
    const char *name;
    npy_file file;
} fixed_table;

struct npz_writer {
    staged_file *file;
    spool *spools; // the time first
    fixed_table *tables;
    size_t spool_count, table_count, row_count;
    zip_t *archive;
    bool (*interrupted)(void *context);
    void *context;
    arena memory;
};

static pb_status open_spools(npz_writer *writer, trajectory_layout layout, pb_error *error)
{
    writer->spools = ARENA_ZEROED(&writer->memory, spool, layout.field_count + 1);
    if (!writer->spools) return error_no_memory(error);
    writer->spool_count = layout.field_count + 1;
    for (size_t i = 0; i < writer->spool_count; i++) {
        FILE *rows = staged_file_scratch(writer->file);
        writer->spools[i] = (spool){i == 0 ? &time_info : layout.fields[i - 1], rows};
        if (!rows || fseek(rows, NPY_HEADER_SIZE, SEEK_SET) != 0)
            return write_failure(writer->file->path, error);
    }
    return PB_OK;
}

npz_writer *npz_new(staged_file *file, trajectory_layout layout, pb_error *error)
{
    npz_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)error_no_memory(error);
        return NULL;
    }
    writer->file = file;
    if (open_spools(writer, layout, error) == PB_OK) return writer;
    npz_free(writer);
    return NULL;
}

void npz_free(npz_writer *writer)
{
    if (!writer) return;
    if (writer->archive) zip_discard(writer->archive);
    for (size_t i = 0; i < writer->spool_count; i++)
        if (writer->spools[i].rows) (void)fclose(writer->spools[i].rows);
    arena_free(&writer->memory);
    free(writer);
}

pb_status npz_write_row(npz_writer *writer, double time, const double *values, pb_error *error)
{
    for (size_t i = 0; i < writer->spool_count; i++) {
        const size_t length = writer->spools[i].info->length;
        if (fwrite(i == 0 ? &time : values, sizeof time, length, writer->spools[i].rows) != length)
            return write_failure(writer->file->path, error);
        if (i > 0) values += length;
    }
    writer->row_count++;
    return PB_OK;
}

pb_status npz_add_table(npz_writer *writer, const char *folder, const char *name, const void *items,
                        bool are_ints, const size_t shape[2], pb_error *error)
{
    arena *memory = &writer->memory;
    const size_t size =
        NPY_HEADER_SIZE + shape[0] * shape[1] * (are_ints ? sizeof(int) : sizeof(double));
    const fixed_table added = {arena_format(memory, "%s/%s", folder, name),
                               {arena_take(memory, size), size}};
    fixed_table *tables = arena_extend(memory, writer->tables, writer->table_count, sizeof added);
    if (!added.name || !added.file.bytes || !tables) return error_no_memory(error);
    npy_header(added.file.bytes, are_ints ? "i4" : "f8", shape, 2);
    memcpy(added.file.bytes + NPY_HEADER_SIZE, items, size - NPY_HEADER_SIZE);
    tables[writer->table_count++] = added;
    writer->tables = tables;
    return PB_OK;
}

static pb_status archive_failure(const npz_writer *writer, zip_error_t *cause, pb_error *error)
{
    if (zip_error_code_zip(cause) == ZIP_ER_CANCELLED)
        return error_set(error, PB_ERROR_INTERRUPTED, "interrupted");
    // libzip leaves some of its failures to allocate with no code.
    const int code = zip_error_code_zip(cause);
    if (code == ZIP_ER_MEMORY || code == ZIP_ER_OK || zip_error_code_system(cause) == ENOMEM)
        return error_no_memory(error);
    return error_set(error, PB_ERROR_FILE, "%s: cannot write: %s", writer->file->path,
                     zip_error_strerror(cause));
}

// Takes the source over. Members are stored, not deflated: doubles hardly shrink.
static pb_status add_member(npz_writer *writer, const char *folder, const char *name,
                            zip_source_t *source, pb_error *error)
{
    const char *member = arena_format(&writer->memory, "%s%s.npy", folder, name);
    const zip_int64_t index =
        source && member ? zip_file_add(writer->archive, member, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) zip_source_free(source);
    if (!member) return error_no_memory(error);
    if (index < 0 ||
        zip_set_file_compression(writer->archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(writer->archive, (zip_uint64_t)index, 0, FIXED_DOS_DATE, 0) != 0)
        return archive_failure(writer, zip_get_error(writer->archive), error);
    return PB_OK;
}

static pb_status add_small(npz_writer *writer, const char *folder, const char *name, npy_file array,
                           pb_error *error)
{
    if (!array.bytes) return error_no_memory(error);
    return add_member(writer, folder, name,
                      zip_source_buffer(writer->archive, array.bytes, array.size, 0), error);
}

static pb_status add_rows(npz_writer *writer, spool *array, pb_error *error)
{
    const pb_field_info *info = array->info;
    size_t shape[NPY_MOST_AXES] = {writer->row_count};
    memcpy(shape + 1, info->shape, sizeof info->shape);
    char header[NPY_HEADER_SIZE];
    npy_header(header, "f8", shape, info->rank + 1);
    if (fseek(array->rows, 0, SEEK_SET) != 0 ||
        fwrite(header, sizeof header, 1, array->rows) != 1 || fseek(array->rows, 0, SEEK_SET) != 0)
        return write_failure(writer->file->path, error);

    const size_t size = sizeof header + writer->row_count * info->length * sizeof(double);
    zip_source_t *source = zip_source_filep(writer->archive, array->rows, 0, (zip_int64_t)size);
    if (source) array->rows = NULL; // the source closes it
    return add_member(writer, "", info->name, source, error);
}

static pb_status add_field(npz_writer *writer, spool *array, pb_error *error)
{
    const pb_field_info *info = array->info;
    TRY(add_rows(writer, array, error));
    if (info->rank > 0 && !field_is_bulk(info))
        TRY(add_small(writer, "labels/", info->name,
                      npy_texts(&writer->memory, info->labels, info->shape[0], 1), error));
    return add_small(writer, "units/", info->name, npy_texts(&writer->memory, &info->unit, 1, 0),
                     error);
}

static int should_cancel(zip_t *archive, void *state)
{
    (void)archive;
    const npz_writer *writer = state;
    return writer->interrupted && writer->interrupted(writer->context);
}

static pb_status open_archive(npz_writer *writer, pb_error *error)
{
    int code = 0;
    writer->archive = zip_open(writer->file->draft, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (writer->archive) return PB_OK;
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    const pb_status status = archive_failure(writer, &cause, error);
    zip_error_fini(&cause);
    return status;
}

pb_status npz_finish(npz_writer *writer, bool (*interrupted)(void *context), void *context,
                     pb_error *error)
{
    writer->interrupted = interrupted;
    writer->context = context;
    TRY(open_archive(writer, error));
    TRY(add_small(writer, "", FORMAT_KEY, npy_integer(&writer->memory, TRAJECTORY_FORMAT), error));
    for (size_t i = 0; i < writer->spool_count; i++)
        TRY(add_field(writer, &writer->spools[i], error));
    for (size_t i = 0; i < writer->table_count; i++)
        TRY(add_small(writer, "", writer->tables[i].name, writer->tables[i].file, error));
    if (zip_register_cancel_callback_with_state(writer->archive, should_cancel, NULL, writer) !=
            0 ||
        zip_close(writer->archive) != 0)
        return archive_failure(writer, zip_get_error(writer->archive), error);
    writer->archive = NULL;
    return PB_OK;
}
