#include "tools/cli/run/choice.h"

#include "src/io/names.h"
#include "tools/cli/console.h"
#include "tools/cli/run/output.h"

#define LARGE_OUTPUT 2e9 // [bytes]

// [bytes] roughly
enum {
    NUMBER_AS_TEXT = 20,
    PARTICLE_IN_VTK = 48,
    VERTEX_IN_VTK = 64,
    CELL_IN_VTK = 130,
    CELL_OF_SMOKE = 16
};

// A mesh also has its energies, its probes, and the force of each pin.
static bool sums_up_a_body(const pb_model *model, const pb_field_info *info)
{
    const char *dot = strrchr(info->name, '.');
    if (info->role != PB_OUTPUT || !dot) return false;
    if (word_index("com com_vel kinetic_energy released amount", dot + 1, false) >= 0) return true;
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(model, i)); i++) {
        if (field_belongs_to(info, mesh->name))
            return word_index("energy heat mean_temperature probes advected", dot + 1, false) >= 0;
        for (size_t p = 0; p < mesh->part_count; p++)
            if (strcmp(dot, ".force") == 0 && field_belongs_to(info, mesh->parts[p].name))
                return true;
    }
    return false;
}

// Without it, a file's reader would take waiting particles for some that are out.
static bool counts_released(const pb_field_info *info)
{
    const char *dot = strrchr(info->name, '.');
    return info->role == PB_OUTPUT && dot && strcmp(dot, ".released") == 0;
}

static bool is_listed(const pb_model *model, const pb_field_info *info)
{
    const char *dot = strrchr(info->name, '.');
    if (dot && word_index("anchor history", dot + 1, false) >= 0) return false;
    if (dot && strcmp(dot, ".reading") == 0) return info->length <= MOST_LISTED_ROWS;
    if (info->role != PB_STATE) return sums_up_a_body(model, info);
    return field_is_of_mesh(model, info) ? info->length <= MOST_LISTED_ROWS : !field_is_bulk(info);
}

pb_status run_choose_fields(scene *loaded, field_list *observed, pb_error *error)
{
    TRY(scene_fields(loaded, "--observe", ALL_ROLES, STATES, observed, error));
    const output_format format = output_format_of(argument_text(&loaded->flags, "--output"));
    const bool is_unused = format == OUTPUT_VTK && !argument_text(&loaded->flags, "--report");
    if (argument_text(&loaded->flags, "--observe")) return PB_OK;
    if (format != OUTPUT_NPZ) observed->count = 0;
    for (pb_field field = 0; !is_unused && field < pb_model_field_count(loaded->model); field++) {
        const pb_field_info *info = pb_model_field_info(loaded->model, field);
        if (format == OUTPUT_NPZ ? counts_released(info) : is_listed(loaded->model, info))
            field_list_add(observed, field);
    }
    return PB_OK;
}

void run_warn_of_size(scene *loaded, field_list observed, long rows)
{
    const char *path = argument_text(&loaded->flags, "--output");
    const output_format format = output_format_of(path);
    if (!path &&
        (argument_text(&loaded->flags, "--report") || argument_text(&loaded->flags, "--surface")))
        return;
    double bytes = 0;
    for (size_t i = 0; format != OUTPUT_VTK && i < observed.count; i++) {
        const pb_field_info *info = pb_model_field_info(loaded->model, observed.items[i]);
        if (field_is_bulk(info))
            bytes +=
                (double)info->length * (format == OUTPUT_NPZ ? sizeof(double) : NUMBER_AS_TEXT);
    }
    const mesh_totals meshes = scene_mesh_totals(loaded);
    if (format == OUTPUT_VTK)
        bytes = (double)(PARTICLE_IN_VTK * scene_particle_count(loaded) +
                         VERTEX_IN_VTK * meshes.vertices + CELL_IN_VTK * meshes.cells +
                         CELL_OF_SMOKE * scene_smoke_cells(loaded));
    bytes *= (double)rows;
    if (bytes < LARGE_OUTPUT) return;
    char message[128];
    (void)snprintf(message, sizeof message, "this run writes about %.0f GB: %s less", bytes / 1e9,
                   format == OUTPUT_VTK ? "--every keeps" : "--every and --observe keep");
    console_message("warning", message);
}
