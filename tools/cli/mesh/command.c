// pullback mesh: makes, converts and inspects meshes.
#include "tools/cli/command.h"
#include "src/io/meshes/meshes.h"
#include "src/io/path.h"
#include "src/io/sources.h"
#include "src/io/staged_file.h"
#include "tools/cli/console.h"
#include "tools/cli/mesh/output.h"

typedef struct {
    const char *what;
    const char *extensions; // of its files
    const char *flags;      // that it takes, beside those that all do
    pb_status (*make)(mesh_job *job, pb_error *error);
} mesh_source;

enum { POLYGON, SHAPE, SURFACE, CELLS, SCENE, SOURCE_COUNT };

static const mesh_source sources[SOURCE_COUNT] = {
    {"a polygon", POLYGON_EXTENSIONS, "--outline --hole --plane --spacing --smoothing --scale",
     mesh_of_polygon},
    {"a shape", NULL, "--shape --size --spacing", mesh_of_shape},
    {"a surface", SURFACE_EXTENSIONS, "--fill --spacing --scale", mesh_of_surface},
    {"a mesh that is kept as it is (--fill makes a new one)", READ_MESH_EXTENSIONS, "--scale",
     mesh_of_cells},
    {"a scene", "xml", "--body", mesh_of_scene},
};

static pb_status choose_source(const arguments *flags, int *chosen, pb_error *error)
{
    if (!flags->scene) {
        *chosen = argument_text(flags, "--shape") ? SHAPE : POLYGON;
        if (*chosen == SHAPE || argument_text(flags, "--outline")) return PB_OK;
        return error_set(error, PB_ERROR_ARGUMENT,
                         "give a file, an --outline or a --shape (see `pullback mesh --help`)");
    }
    for (*chosen = 0; *chosen < SOURCE_COUNT; ++*chosen) {
        const char *extensions = sources[*chosen].extensions;
        if (!extensions || word_index(extensions, path_extension(flags->scene), true) < 0) continue;
        if (*chosen == CELLS && argument_text(flags, "--fill")) *chosen = SURFACE;
        return PB_OK;
    }
    return error_set(error, PB_ERROR_ARGUMENT,
                     "'%s' must be a polygon (" POLYGON_EXTENSIONS
                     "), a surface (" SURFACE_EXTENSIONS "), a mesh (" READ_MESH_EXTENSIONS
                     ") or a scene (xml)",
                     flags->scene);
}

static pb_status check_flags(const arguments *flags, const mesh_source *source, pb_error *error)
{
    for (const flag *each = flags->taken; each->name; each++)
        if (argument_text(flags, each->name) && word_index(source->flags, each->name, false) < 0 &&
            word_index("--output --json", each->name, false) < 0)
            return error_set(error, PB_ERROR_ARGUMENT, "%s does not apply to %s", each->name,
                             source->what);
    return PB_OK;
}

// Before the work, which may be long.
static pb_status check_output(mesh_job *job, const char *path, pb_error *error)
{
    staged_file trial;
    TRY(cell_mesh_check_path(path, error));
    TRY(staged_file_open(&trial, path, error));
    staged_file_discard(&trial);
    if (!job->flags->scene || !sources_are_one_file(&job->report, job->flags->scene, path))
        return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "--output '%s' would replace the input", path);
}

static pb_status make_mesh(mesh_job *job, const char *output, pb_error *error)
{
    int source;
    TRY(choose_source(job->flags, &source, error));
    TRY(check_flags(job->flags, &sources[source], error));
    TRY(argument_positive(job->flags, "--spacing", &job->spacing, error));
    TRY(argument_positive(job->flags, "--scale", &job->scale, error));
    if (output) TRY(check_output(job, output, error));
    return sources[source].make(job, error);
}

static pb_status run_mesh(scene *loaded, pb_error *error)
{
    mesh_job job = {.loaded = loaded,
                    .flags = &loaded->flags,
                    .memory = &loaded->memory,
                    .report = {.memory = &loaded->memory, .error = error},
                    .scale = 1};
    const char *output = argument_text(job.flags, "--output");
    const pb_status status = make_mesh(&job, output, error);
    for (size_t i = 0; i < job.report.warning_count; i++)
        console_message("warning", job.report.warnings[i]);
    if (status != PB_OK) return status == PB_ERROR_MEMORY ? status : PB_ERROR_ARGUMENT;
    // Until here a signal ends the process at once, since there is no file to finish.
    console_catch_signals(false);
    if (output) TRY(cell_mesh_write(&job.mesh, output, error));
    return mesh_print(&job, output, error);
}

const command mesh_command = {
    .name = "mesh",
    .operand = "[FILE]",
    .summary = "make triangles or tetrahedra, or convert or inspect a mesh",
    .description =
        "Makes or reads a mesh, and prints its size and quality. FILE is one of:\n"
        "  a polygon (" POLYGON_EXTENSIONS "), to be filled with triangles: a point 'X Y' on each\n"
        "    line, and in a txt file 'hole [NAME]' or 'outline [NAME]' before further loops\n"
        "  a closed surface (" SURFACE_EXTENSIONS "), to be filled with tetrahedra\n"
        "  a mesh (" READ_MESH_EXTENSIONS "), or a scene (xml) whose body has one\n\n"
        "  pullback mesh --outline '0,0 2,0 2,1 0,1' --hole 'circle 1 0.5 0.2' --output plate.msh\n"
        "  pullback mesh --shape sphere --size 0.05 --spacing 0.01 --output ball.vtu",
    .flags =
        (const flag[]){
            {"--output", "FILE", "write the mesh as .msh, .vtu or .obj"},
            {"--spacing", "METRES", "the length of edges"},
            {"--scale", "FACTOR", "multiply the input's lengths: 0.001 for millimetres"},
            {"--outline", "POINTS", "a loop around material: 'X,Y X,Y ...' or 'circle X Y RADIUS'"},
            {"--hole", "POINTS", "a loop around a hole; both may be repeated"},
            {"--plane", "xy|xz|yz", "the polygon's plane (xy)"},
            {"--smoothing", "N", "sweeps that move a polygon's inner vertices (4)"},
            {"--shape", "TYPE", "a sphere, capsule, ellipsoid, cylinder or box"},
            {"--size", "A,B,C", "the shape's radii and half lengths, as in a scene"},
            {"--fill", NULL, "fill a mesh file's closed surface with new tetrahedra"},
            {"--body", "NAME", "which of a scene's meshes"},
            {"--json", NULL, "print JSON"},
            {"--help", NULL, "print this help"},
            {NULL, NULL, NULL}},
    .opens_scene = true,
    .catches_signals = true,
    .run = run_mesh,
};
