// One frame from an NPZ file, which may be far larger than memory. An array gets room for all of
// it, but only its header and that frame are written there, so the rest takes no pages.
#include <zip.h>

#include "src/io/log/formats.h"
#include "src/io/meshes/particles.h"
#include "src/io/trajectory.h"

enum { PIECE_BYTES = 1 << 14 }; // NumPy reads no longer header

typedef struct {
    const asset_file *file;
    zip_t *archive;
} particle_archive;

typedef struct {
    zip_file_t *stream;
    file_text bytes;
    size_t taken;
    npy_array array;
    const char *refusal; // NULL, or why it is no array of numbers
} open_member;

static pb_status refuse_damage(const asset_file *file, zip_error_t *cause)
{
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY) return error_no_memory(file->report->error);
    if (zip_error_code_zip(cause) == ZIP_ER_OK) return asset_error(file, "%s", "is cut short");
    return asset_error(file, "cannot be read as an NPZ file: %s", zip_error_strerror(cause));
}

// Goes on to the byte `end`, and keeps what it passes or not.
static pb_status read_to(const asset_file *file, open_member *member, size_t end, bool keeps)
{
    char passed[PIECE_BYTES];
    while (member->taken < end) {
        const size_t wanted = end - member->taken < PIECE_BYTES ? end - member->taken : PIECE_BYTES;
        const zip_int64_t count =
            zip_fread(member->stream, keeps ? member->bytes.bytes + member->taken : passed, wanted);
        if (count <= 0) return refuse_damage(file, zip_file_get_error(member->stream));
        member->taken += (size_t)count;
    }
    return PB_OK;
}

// A member that is not there has a refusal. The stream is to be closed whatever the result.
static pb_status open_array(const particle_archive *from, const char *name, open_member *member)
{
    const asset_file *file = from->file;
    const char *full = arena_format(file->memory, "%s.npy", name);
    zip_stat_t entry;
    *member = (open_member){.refusal = "is missing"};
    if (!full) return error_no_memory(file->report->error);
    if (zip_stat(from->archive, full, 0, &entry) != 0) return PB_OK;
    member->stream = zip_fopen_index(from->archive, entry.index, 0);
    if (!member->stream) return refuse_damage(file, zip_get_error(from->archive));
    member->bytes.length = entry.size;
    if (entry.size < SIZE_MAX / 2) member->bytes.bytes = arena_take(file->memory, entry.size + 1);
    if (!member->bytes.bytes) return asset_error(file, "has \"%.60s\", which is too large", name);
    TRY(read_to(file, member, entry.size < PIECE_BYTES ? entry.size : PIECE_BYTES, true));
    member->bytes.bytes[member->taken] = '\0';
    member->refusal = array_parse(member->bytes, &member->array);
    if (!member->refusal) member->refusal = array_refusal(&member->array);
    return PB_OK;
}

// Keeps one of `rows` equal parts. The read that meets the end tests the checksum.
static pb_status read_row(const asset_file *file, open_member *member, size_t row, size_t rows)
{
    const npy_array *array = &member->array;
    const size_t bytes = array->count / rows * array->item_size;
    const size_t start = (size_t)(array->items - member->bytes.bytes) + row * bytes;
    TRY(read_to(file, member, start, array->is_fortran));
    TRY(read_to(file, member, start + bytes, true));
    TRY(read_to(file, member, member->bytes.length, array->is_fortran));
    char beyond;
    if (zip_fread(member->stream, &beyond, 1) == 0) return PB_OK;
    return refuse_damage(file, zip_file_get_error(member->stream));
}

static pb_status close_array(open_member *member, pb_status status)
{
    if (member->stream) (void)zip_fclose(member->stream);
    return status;
}

// Leaves the number as it is unless there is such an array, with one for each row.
static pb_status read_entry(const particle_archive *from, const char *name, size_t row, size_t rows,
                            double *number)
{
    open_member member;
    pb_status status = open_array(from, name, &member);
    if (status != PB_OK || member.refusal || member.array.count != rows)
        return close_array(&member, status);
    status = read_row(from->file, &member, row, rows);
    if (status == PB_OK) *number = array_number(&member.array, row);
    return close_array(&member, status);
}

static pb_status list_fields(const particle_archive *from, field_names *fields)
{
    const asset_file *file = from->file;
    for (zip_int64_t i = 0; i < zip_get_num_entries(from->archive, 0); i++) {
        const char *full = zip_get_name(from->archive, (zip_uint64_t)i, 0);
        if (!full) return refuse_damage(file, zip_get_error(from->archive));
        const int length = (int)strlen(full) - (int)strlen(".npy");
        if (length < 1 || strcmp(full + length, ".npy") != 0 || strchr(full, '/')) continue;
        const char *name = arena_format(file->memory, "%.*s", length, full);
        if (!name) return error_no_memory(file->report->error);
        open_member member;
        const arena_mark mark = arena_position(file->memory);
        TRY(close_array(&member, open_array(from, name, &member)));
        arena_rewind(file->memory, mark);
        if (!member.refusal && array_holds_particles(&member.array) &&
            !field_names_add(fields, name, file->memory))
            return error_no_memory(file->report->error);
    }
    if (fields->count) return PB_OK;
    return asset_error(file, "%s",
                       "has no array of numbers of shape (particles, 3) or (frames, particles, 3)");
}

static pb_status read_frame(const asset_file *file, open_member *member, particle_choice choice,
                            particle_frame *read)
{
    const npy_array *array = &member->array;
    if (member->refusal) return asset_error(file, "%s", "changed while it was read");
    TRY(particle_frame_choose(file, array->rank == 3 ? array->shape[0] : 1, choice, read));
    TRY(read_row(file, member, (size_t)read->frame, (size_t)read->frame_count));
    return particles_of_array(file, array, read);
}

static pb_status read_archive(const particle_archive *from, particle_choice choice,
                              particle_frame *read)
{
    const asset_file *file = from->file;
    double version = TRAJECTORY_FORMAT;
    TRY(read_entry(from, FORMAT_KEY, 0, 1, &version));
    TRY(version_check(
        &(log_reading){.table = &(log_table){.path = file->path}, .error = file->report->error},
        version));
    field_names fields = {0};
    int chosen;
    TRY(list_fields(from, &fields));
    TRY(particle_field_choose(file, fields, choice, &chosen));
    read->field = fields.names[chosen];
    open_member member;
    const pb_status status = open_array(from, read->field, &member);
    TRY(close_array(&member, status == PB_OK ? read_frame(file, &member, choice, read) : status));
    const char *name = released_field_of(read->field, file->memory);
    double released = read->list.count;
    if (name) TRY(read_entry(from, name, read->frame, read->frame_count, &released));
    return keep_released(file, released, read);
}

pb_status particles_of_archive(asset_file *file, particle_choice choice, particle_frame *read)
{
    int code = 0;
    const particle_archive from = {file, zip_open(file->path, ZIP_RDONLY, &code)};
    if (from.archive) {
        file->memory->is_sparse = true;
        const pb_status status = read_archive(&from, choice, read);
        file->memory->is_sparse = false;
        zip_discard(from.archive);
        return status;
    }
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    const pb_status status = refuse_damage(file, &cause);
    zip_error_fini(&cause);
    return status;
}
