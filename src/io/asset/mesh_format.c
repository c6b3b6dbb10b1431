// What is checked of a mesh file before assimp sees it. Given a file that is cut short, assimp
// reads a part in silence, or fails for a reason that does not say so.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/asset/mesh.h"

#define SPACES " \t\r\n"

enum { STL_HEADER = 84, STL_TRIANGLE = 50, GLB_HEADER = 12, PLY_PROPERTY_LIMIT = 256 };

// Leaves the contents alone, and gives EILSEQ, if they are not text.
static int decode(asset_file *file)
{
    file_text decoded = file->contents;
    const int failure = text_decode_xml(file->memory, &decoded);
    if (!failure) file->contents = decoded;
    return failure;
}

static pb_status require_text(asset_file *file)
{
    const int failure = decode(file);
    if (failure == ENOMEM) return error_no_memory(file->report->error);
    if (failure) return asset_error(file, "%s", "is truncated, or is not a text file");
    const size_t blank = strspn(file->contents.bytes, SPACES);
    return blank < file->contents.length ? PB_OK : asset_error(file, "%s", "is empty");
}

static pb_status require_ending(const asset_file *file, const char *ending)
{
    if (strstr(file->contents.bytes, ending)) return PB_OK;
    return asset_error(file, "is truncated: it lacks its closing \"%s\"", ending);
}

// The header of a binary file may start with "solid" too.
static pb_status check_stl(asset_file *file)
{
    const file_text raw = file->contents;
    const uint64_t count = raw.length < STL_HEADER ? 0 : asset_integer(file, STL_HEADER - 4);
    const uint64_t promised = STL_HEADER + STL_TRIANGLE * count;
    if (raw.length != promised) {
        const int failure = decode(file);
        if (failure == ENOMEM) return error_no_memory(file->report->error);
        const char *start = file->contents.bytes + strspn(file->contents.bytes, SPACES);
        if (!failure && !*start) return asset_error(file, "%s", "is empty");
        if (!failure && strncmp(start, "solid", 5) == 0) return require_ending(file, "endsolid");
        file->contents = raw;
    }
    TRY(asset_check_length(file, promised));
    file->contents.length = promised; // some exporters pad the end
    return count ? PB_OK : asset_error(file, "%s", "is empty: it has no triangles");
}

static int count_words(const char *line)
{
    int count = 0;
    for (line += strspn(line, SPACES); *line; line += strspn(line, SPACES), count++)
        line += strcspn(line, SPACES);
    return count;
}

// Copies the numbers of a vertex, with a zero before a bare point: x y z, and a weight if it has
// one, but no colour. Returns the end of the copy, or NULL if there are fewer than three.
static char *copy_vertex(const char *from, char *to)
{
    enum { MOST_NUMBERS = 5 };
    char *ends[MOST_NUMBERS + 1] = {to};
    int count = 0;
    for (from += strspn(from, " \t");
         count < MOST_NUMBERS && *from && strchr("0123456789+-.", *from);
         from += strspn(from, " \t")) {
        const size_t length = strcspn(from, SPACES "#");
        *to++ = ' ';
        if (*from == '.') *to++ = '0';
        ends[++count] = to = mempcpy(to, from, length);
        from += length;
    }
    return count < 3 ? NULL : ends[count == 4 ? 4 : 3];
}

// Assimp drops a vertex in silence unless it counts three, four or six numbers on the line. It does
// not count ".5", and does count those in a comment.
static pb_status tidy_vertices(asset_file *file)
{
    char *tidy = arena_take(file->memory, 2 * file->contents.length + 1), *to = tidy;
    if (!tidy) return error_no_memory(file->report->error);
    for (const char *at = file->contents.bytes; *at;) {
        const size_t length = strcspn(at, "\r\n");
        const char *word = at + strspn(at, " \t");
        const bool is_vertex = word[0] == 'v' && (word[1] == ' ' || word[1] == '\t');
        if (is_vertex && at[length - 1] != '\\') {
            *to++ = 'v';
            if (!(to = copy_vertex(word + 1, to)))
                return asset_error(file, "has a vertex that is not three numbers: \"%.*s\"",
                                   (int)(length < 60 ? length : 60), at);
        } else {
            to = mempcpy(to, at, length);
        }
        at += length;
        if (*at) *to++ = *at++;
    }
    *to = '\0';
    file->contents.bytes = tidy;
    file->contents.length = (size_t)(to - tidy);
    return PB_OK;
}

// The format has no counts and no ending, so only a cut within a vertex or face shows.
static pb_status check_obj(asset_file *file)
{
    TRY(require_text(file));
    const char *newline = strrchr(file->contents.bytes, '\n');
    const char *last = newline ? newline + 1 : file->contents.bytes;
    const bool has_three = (*last == 'v' || *last == 'f') && strchr(" \t", last[1]);
    if (!has_three || count_words(last) > 3) return tidy_vertices(file);
    return asset_error(file, "is truncated: its last line is \"%.40s\"", last);
}

static pb_status check_gltf(asset_file *file)
{
    TRY(require_text(file));
    size_t length = file->contents.length;
    while (strchr(SPACES, file->contents.bytes[length - 1])) length--;
    if (file->contents.bytes[length - 1] == '}') return PB_OK;
    return asset_error(file, "%s", "is truncated: it lacks its closing brace");
}

// The rest of a PLY file's data.
typedef struct {
    const char *at, *end;
    bool is_text, is_big_endian;
} ply_data;

// [bytes] of a type; 0 if it is unknown.
static int ply_size(const char *type)
{
    static const int sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    const int index = word_index("char uchar short ushort int uint float double "
                                 "int8 uint8 int16 uint16 int32 uint32 float32 float64",
                                 type, false);
    return index < 0 ? 0 : sizes[index % 8];
}

// Passes one number, and gives it if it is a count. False at the end of the data.
static bool ply_take(ply_data *data, int size, uint64_t *count)
{
    if (data->is_text) {
        data->at += strspn(data->at, SPACES);
        *count = strtoull(data->at, NULL, 10);
        const size_t length = strcspn(data->at, SPACES);
        data->at += length;
        return length > 0;
    }
    if (data->end - data->at < size) return false;
    *count = 0;
    for (int i = 0; i < size; i++)
        *count = *count << 8 | (unsigned char)data->at[data->is_big_endian ? i : size - 1 - i];
    data->at += size;
    return true;
}

typedef struct {
    uint64_t count;
    int property_count;
    struct {
        int count_size, size; // [bytes]; only a list has the first
    } properties[PLY_PROPERTY_LIMIT];
} ply_element;

static bool ply_pass(ply_data *data, const ply_element *element)
{
    for (uint64_t i = 0; i < element->count && element->property_count; i++)
        for (int k = 0; k < element->property_count; k++) {
            uint64_t length = 1, ignored;
            const int count_size = element->properties[k].count_size;
            if (count_size && !ply_take(data, count_size, &length)) return false;
            for (; length > 0; length--)
                if (!ply_take(data, element->properties[k].size, &ignored)) return false;
        }
    return true;
}

// Goes through the header's lines, and passes the data of each element once it is described.
static pb_status walk_ply(const asset_file *file, const char *ending, ply_data data)
{
    ply_element element = {0};
    for (const char *at = file->contents.bytes; at <= ending; at += strcspn(at, "\n") + 1) {
        char line[128], words[4][32] = {""};
        (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\n"), at);
        (void)sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (word_index("element end_header", words[0], false) >= 0) {
            if (!ply_pass(&data, &element))
                return asset_error(file, "%s", "is truncated: it has less than its header says");
            element = (ply_element){.count = strtoull(words[2], NULL, 10)};
        } else if (strcmp(words[0], "property") == 0) {
            const bool is_list = strcmp(words[1], "list") == 0;
            const int size = ply_size(words[is_list ? 3 : 1]);
            if (!size || element.property_count == PLY_PROPERTY_LIMIT)
                return asset_error(file, "has a property that cannot be read: \"%s\"", line);
            element.properties[element.property_count].count_size = ply_size(words[2]) * is_list;
            element.properties[element.property_count++].size = size;
        }
    }
    return PB_OK;
}

static pb_status check_ply(asset_file *file)
{
    const bool is_text = !strstr(file->contents.bytes, "format binary");
    if (is_text) TRY(require_text(file));
    if (is_text && file->contents.bytes[file->contents.length - 1] != '\n') {
        // Assimp would run the last number on into what is left of the line before.
        file->contents.bytes = arena_format(file->memory, "%s\n", file->contents.bytes);
        if (!file->contents.bytes) return error_no_memory(file->report->error);
        file->contents.length++;
    }
    TRY(require_ending(file, "end_header"));
    const char *ending = strstr(file->contents.bytes, "end_header");
    const char *newline = ending + strcspn(ending, "\n");
    const ply_data data = {newline + (*newline == '\n'),
                           file->contents.bytes + file->contents.length, is_text,
                           strstr(file->contents.bytes, "format binary_big") != NULL};
    return walk_ply(file, ending, data);
}

pb_status mesh_check_contents(asset_file *file, mesh_format format)
{
    static const char pointer[] = "version https://git-lfs";
    if (strncmp(file->contents.bytes, pointer, strlen(pointer)) == 0)
        return asset_error(file, "%s", "is a Git LFS pointer, not the mesh: run git lfs pull");
    switch (format) {
    case MESH_STL: return check_stl(file);
    case MESH_OBJ: return check_obj(file);
    case MESH_DAE: TRY(require_text(file)); return require_ending(file, "</COLLADA");
    case MESH_GLTF: return check_gltf(file);
    case MESH_GLB:
        TRY(asset_check_length(file, GLB_HEADER));
        return asset_check_length(file, asset_integer(file, GLB_HEADER - 4));
    case MESH_PLY: return check_ply(file);
    default: return PB_OK;
    }
}
