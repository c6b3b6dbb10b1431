#include <errno.h>

#include "src/geometry/meshing/polygon.h"
#include "src/io/asset/numbers.h"
#include "src/io/path.h"
#include "tools/cli/mesh/sources.h"

// A file holds a mask or a list for each part, which a part for each of many edges would swell.
enum { MOST_NAMED_EDGES = 256, POLYGON_FORMAT = 1 };

#define BLANKS " \t"

typedef struct {
    mesh_job *job;
    polygon_loop *loops;
    int count;
    double *points; // of the last loop
} loop_list;

static pb_status start_loop(loop_list *list, const char *name, bool is_hole, pb_error *error)
{
    list->loops = arena_extend(list->job->memory, list->loops, list->count, sizeof *list->loops);
    if (!list->loops) return error_no_memory(error);
    list->loops[list->count++] = (polygon_loop){.name = *name ? name : NULL, .is_hole = is_hole};
    return PB_OK;
}

// What follows the word if the text starts with it, or else NULL.
static const char *after_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    if (strncasecmp(text, word, length) != 0 || !strchr(BLANKS ",", text[length])) return NULL;
    return text + length + strspn(text + length, BLANKS ",");
}

// Gives the last loop a circle, or points: any number of them, or else one.
static pb_status extend_loop(loop_list *list, const char *text, bool takes_many, pb_error *error)
{
    const mesh_job *job = list->job;
    polygon_loop *loop = &list->loops[list->count - 1];
    const char *circle = after_word(text, "circle");
    pb_numbers given;
    TRY(read_number_list(job->memory, circle ? circle : text, &given, error));
    const size_t count = given.length;
    double *numbers = ARENA_ZEROED(job->memory, double, count);
    if (!numbers) return error_no_memory(error);
    for (size_t i = 0; i < count; i++) numbers[i] = job->scale * given.data[i];
    if (loop->is_curve || (circle && loop->count))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a circle is a whole loop: put a line 'outline' or 'hole' before this");
    if (circle && count != 3)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a circle has 3 numbers, its centre and its radius, not %zu", count);
    if (circle) return polygon_circle(numbers, numbers[2], job->spacing, job->memory, loop, error);
    if (takes_many ? count % 2 : count != 2)
        return error_set(error, PB_ERROR_ARGUMENT, "each point has 2 numbers, and there are %zu",
                         count);
    for (size_t i = 0; i < count; i += 2) {
        list->points = arena_extend(job->memory, list->points, loop->count, 2 * sizeof *numbers);
        if (!list->points) return error_no_memory(error);
        memcpy(list->points + 2 * (size_t)loop->count++, numbers + i, 2 * sizeof *numbers);
    }
    loop->points = list->points;
    return PB_OK;
}

static pb_status read_line(loop_list *list, char *line, pb_error *error)
{
    line += strspn(line, BLANKS);
    size_t length = strcspn(line, "#");
    while (length && strchr(BLANKS ",", line[length - 1])) length--;
    line[length] = '\0';
    if (length == 0) return PB_OK;
    const char *rest = after_word(line, "pullback_format");
    if (rest && (rest[0] != '0' + POLYGON_FORMAT || rest[1]))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the format is '%.20s', and this release reads %d", rest, POLYGON_FORMAT);
    if (rest) return PB_OK;
    const char *hole = after_word(line, "hole"), *outline = after_word(line, "outline");
    if (hole || outline) return start_loop(list, hole ? hole : outline, hole != NULL, error);
    if (list->count == 0) TRY(start_loop(list, "", false, error));
    return extend_loop(list, line, false, error);
}

// One outline, from the columns x and y, or else from a table's only two.
static pb_status read_table(loop_list *list, const asset_file *file, pb_error *error)
{
    log_table table;
    TRY(asset_table(file, &table));
    if (table.column_count == 0) return PB_OK;
    TRY(start_loop(list, "", false, error));
    double *points = ARENA_ARRAY(file->memory, double, 2 * table.row_count);
    if (!points) return error_no_memory(error);
    const bool is_named =
        table.column_count != 2 || log_find(&table, "x", NULL) == &table.columns[1];
    for (int axis = 0; axis < 2; axis++) {
        const log_column *column =
            is_named ? log_find(&table, axis ? "y" : "x", error) : &table.columns[axis];
        if (!column) return PB_ERROR_ARGUMENT;
        if (column->fault) return error_set(error, PB_ERROR_ARGUMENT, "%s", column->fault);
        const double unit = log_column_unit(column);
        if (unit != 1 && list->job->scale != 1)
            return asset_error(file, "gives the unit of \"%.100s\": leave --scale out",
                               column->name);
        for (size_t row = 0; row < table.row_count; row++)
            points[2 * row + axis] = list->job->scale * unit * column->values[row];
    }
    list->loops[0].points = points;
    list->loops[0].count = (int)table.row_count;
    return PB_OK;
}

static pb_status read_file(loop_list *list, pb_error *error)
{
    asset_file file = mesh_job_file(list->job);
    TRY(asset_read(&file));
    if (strcasecmp(path_extension(file.path), "csv") == 0) return read_table(list, &file, error);
    const int failure = text_decode_xml(file.memory, &file.contents);
    if (failure == ENOMEM) return error_no_memory(error);
    if (failure) return asset_error(&file, "%s", "is not a text file");
    char *rest = file.contents.bytes;
    for (int number = 1; *rest; number++) {
        char *line = rest, *end = rest + strcspn(rest, "\r\n");
        rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (read_line(list, line, error) == PB_OK) continue;
        error_prefix(error, "%s:%d: ", file.path, number);
        return error->status;
    }
    return PB_OK;
}

static pb_status read_flag_loops(loop_list *list, const char *name, bool is_hole, pb_error *error)
{
    const text_list given = argument_list(list->job->flags, name);
    for (size_t i = 0; i < given.count; i++) {
        TRY(start_loop(list, "", is_hole, error));
        if (extend_loop(list, given.items[i], true, error) == PB_OK) continue;
        error_prefix(error, "%s '%.60s': ", name, given.items[i]);
        return error->status;
    }
    return PB_OK;
}

pb_status mesh_of_polygon(mesh_job *job, pb_error *error)
{
    long smoothing = DEFAULT_SMOOTHING;
    int plane = 2;
    TRY(argument_integer(job->flags, "--smoothing", 0, MOST_SMOOTHING, &smoothing, error));
    TRY(argument_choice(job->flags, "--plane", "yz xz xy", &plane, error));
    loop_list list = {.job = job};
    if (job->flags->scene) TRY(read_file(&list, error));
    TRY(read_flag_loops(&list, "--outline", false, error));
    TRY(read_flag_loops(&list, "--hole", true, error));

    long edges = 0;
    for (int i = 0; i < list.count; i++) edges += list.loops[i].is_curve ? 0 : list.loops[i].count;
    for (int i = 0; i < list.count; i++) list.loops[i].is_curve |= edges > MOST_NAMED_EDGES;
    if (triangulate_polygon(&(polygon){list.loops, list.count, plane},
                            (triangulation_settings){job->spacing, (int)smoothing}, job->memory,
                            &job->mesh, error) != PB_OK) {
        if (job->flags->scene) error_prefix(error, "%s: ", job->flags->scene);
        return error->status;
    }
    // Scenes know every mesh's `boundary`.
    job->mesh.groups++;
    job->mesh.group_count--;
    return PB_OK;
}
