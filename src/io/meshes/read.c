#include "src/io/meshes/draft.h"
#include "src/io/path.h"

// In the order of READ_MESH_EXTENSIONS.
static const struct {
    pb_status (*read)(mesh_draft *draft);
    bool may_be_binary;
} formats[] = {{gmsh_read, true},    {legacy_vtk_read, true}, {vtu_read, true},
               {tetgen_read, false}, {tetgen_read, false},    {obj_read, false}};

static pb_status read_draft(mesh_draft *draft, asset_file *file, int format)
{
    if (!draft->from.c_locale) return error_no_memory(file->report->error);
    TRY(draft_open(draft, file, formats[format].may_be_binary));
    return formats[format].read(draft);
}

pb_status cell_mesh_read(const asset_file *file, quadrilateral_rule rule, cell_mesh *mesh)
{
    const int format = word_index(READ_MESH_EXTENSIONS, path_extension(file->path), true);
    if (format < 0)
        return asset_error(file, "is not a file of cells: those end in one of %s",
                           READ_MESH_EXTENSIONS);
    arena scratch = {0};
    asset_file own = *file;
    own.memory = &scratch;
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    mesh_draft draft = {.memory = &scratch, .from.c_locale = c_locale};
    pb_status status = read_draft(&draft, &own, format);
    if (status == PB_OK) status = draft_finish(&draft, rule, file->memory, mesh);
    if (c_locale) freelocale(c_locale);
    arena_free(&scratch);
    return status;
}
