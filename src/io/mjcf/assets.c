// <asset>: the names of meshes, their files, and height fields.
#include "src/io/asset/heights.h"
#include "src/io/mjcf/reader.h"
#include "src/io/path.h"
#include "src/io/sources.h"
#include <float.h>

// A file is looked for beside the main file, and then beside the included file that names it.
const char *locate_asset(const mjcf_reader *reader, const xml_element *element, const char *name)
{
    arena *memory = reader->scratch;
    const char *folder = reader->compiler.mesh_folder;
    if (reader->compiler.strip_path) name = path_file_name(name);
    const char *within = name;
    if (folder && *folder) within = path_beside(memory, arena_format(memory, "%s/", folder), name);
    const char *paths[] = {path_beside(memory, reader->source->root->file, within),
                           path_beside(memory, element->file, within),
                           path_beside(memory, element->file, name)};
    if (memory->failed) return NULL;
    const int count = element->file == reader->source->root->file ? 1 : 3;
    for (int i = 0; i < count; i++)
        if (source_exists(reader->report, paths[i])) return paths[i];
    return paths[0];
}

// An asset with no name has that of its file. Gives the file's path, or NULL if it has none.
static pb_status define_asset(mjcf_reader *reader, name_table *table, int index, attributes *from,
                              origin *where, const char **path)
{
    const char *file = read_text(from, "file"), *name = xml_value(from->element, "name");
    *path = file && *file ? locate_asset(reader, from->element, file) : NULL;
    if (reader->scratch->failed) return error_no_memory(reader->report->error);
    if (!*path) require(from, "name");
    TRY(attributes_end(from));
    if ((name && *name) || !*path)
        return define_entity(reader, table, from->element->tag, index, from->element, where);
    xml_element *named = arena_copy(reader->scratch, from->element, sizeof *named);
    const xml_attribute attribute = {"name", path_stem(reader->scratch, *path)};
    xml_attribute *kept = arena_copy(reader->scratch, &attribute, sizeof attribute);
    if (!named || !kept || !attribute.value) return error_no_memory(reader->report->error);
    named->attributes = kept;
    named->attribute_count = 1;
    return define_entity(reader, table, named->tag, index, named, where);
}

void read_mesh_draft(attributes *from, mesh_draft *draft)
{
    read_numbers(from, "scale", 3, 3, draft->scale);
    draft->inertia = read_keyword(from, "inertia", MESH_INERTIA_WORDS, (int)draft->inertia);
    read_integer(from, "maxhullvert", &draft->hull_limit);
}

static pb_status read_mesh(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    mesh_asset mesh = {
        .element = element, .draft = read_class(reader, &from, 0)->mesh, .index = LEFT_OUT};
    read_mesh_draft(&from, &mesh.draft);
    pass_over(&from, "content_type vertex face refpos refquat builtin params normal texcoord "
                     "smoothnormal material");
    TRY(define_asset(reader, &reader->names.meshes, reader->mesh_count, &from, &mesh.origin,
                     &mesh.path));
    XML_EACH_CHILD (child, element) TRY(element_expect(reader->report, child, "plugin"));
    APPEND_IN(reader, reader->scratch, reader->meshes, reader->mesh_count, mesh);
    return PB_OK;
}

// The text runs from the greatest y down, as a map does.
static pb_status read_written_heights(mjcf_reader *reader, const xml_element *element,
                                      height_grid *grid)
{
    attributes from = attributes_of(reader, element);
    const size_t rows = (size_t)grid->row_count, columns = (size_t)grid->column_count;
    double *written;
    const size_t count = (size_t)read_many_numbers(&from, reader->scratch, "elevation", &written);
    if (count && count != rows * columns)
        attributes_fail(&from, "elevation has %zu numbers, but nrow times ncol is %zu", count,
                        rows * columns);
    if (rows > MOST_HEIGHTS_A_SIDE || columns > MOST_HEIGHTS_A_SIDE)
        attributes_fail(&from, "nrow and ncol may be at most %d", MOST_HEIGHTS_A_SIDE);
    TRY(from.status);
    grid->heights = ARENA_ZEROED(reader->scratch, double, rows *columns);
    if (!grid->heights) return error_no_memory(reader->report->error);
    for (size_t row = 0; row < rows && count; row++)
        memcpy(grid->heights + row * columns, written + (rows - 1 - row) * columns,
               columns * sizeof *written);
    return PB_OK;
}

// Brings the heights into the range from 0 to 1.
static pb_status settle_heights(mjcf_reader *reader, const xml_element *element, height_grid grid,
                                height_field_description *field)
{
    if (grid.row_count < 2 || grid.column_count < 2)
        return element_error(reader->report, element, "its grid is %d by %d, but 2 by 2 is least",
                             grid.row_count, grid.column_count);
    const int count = grid.row_count * grid.column_count;
    double *elevations = ARENA_ARRAY(reader->report->memory, double, count);
    if (!elevations) return error_no_memory(reader->report->error);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < count; i++) {
        if (!(fabs(grid.heights[i]) <= FLT_MAX))
            return element_error(reader->report, element, "height %d is not finite", i);
        least = smaller(least, grid.heights[i]);
        most = larger(most, grid.heights[i]);
    }
    for (int i = 0; i < count; i++)
        elevations[i] = most > least ? (grid.heights[i] - least) / (most - least) : 0;
    field->row_count = grid.row_count;
    field->column_count = grid.column_count;
    field->elevations = elevations;
    return PB_OK;
}

static pb_status read_height_field(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    height_field_description field = {0};
    height_grid grid = {0};
    asset_file file = {.memory = reader->scratch, .report = reader->report, .element = element};
    read_integer(&from, "nrow", &grid.row_count);
    read_integer(&from, "ncol", &grid.column_count);
    read_numbers(&from, "size", 4, 4, field.size);
    pass_over(&from, "name content_type elevation");
    TRY(define_asset(reader, &reader->names.height_fields, rigid->height_field_count, &from,
                     &field.origin, &file.path));
    require(&from, file.path ? "size" : "size nrow ncol");
    for (int i = 0; i < 4; i++)
        if (field.size[i] <= 0) attributes_fail(&from, "size must be 4 positive numbers");
    if (file.path && (grid.row_count || grid.column_count || xml_value(element, "elevation")))
        attributes_fail(&from, "file goes with none of nrow, ncol and elevation");
    TRY(attributes_end_leaf(&from));
    if (file.path)
        TRY(heights_read(&file, &grid));
    else if (grid.row_count > 0 && grid.column_count > 0)
        TRY(read_written_heights(reader, element, &grid));
    TRY(settle_heights(reader, element, grid, &field));
    APPEND(reader, rigid->height_fields, rigid->height_field_count, field);
    return PB_OK;
}

static pb_status read_asset(mjcf_reader *reader, const xml_element *element)
{
    if (xml_is(element, "mesh")) return read_mesh(reader, element);
    if (xml_is(element, "material")) return read_material(reader, element);
    return xml_is(element, "hfield") ? read_height_field(reader, element) : PB_OK;
}

pb_status read_assets(mjcf_reader *reader)
{
    return read_sections(reader, "asset", "mesh hfield model texture material skin", read_asset);
}

pb_status mention_missing_meshes(mjcf_reader *reader)
{
    for (int i = 0; i < reader->mesh_count; i++) {
        const mesh_asset *mesh = &reader->meshes[i];
        if (mesh->path && !mesh->is_open && !source_exists(reader->report, mesh->path))
            TRY(element_warning(reader->report, mesh->element,
                                "\"%s\" is missing, but is only for looks", mesh->path));
    }
    return PB_OK;
}
