#include "tools/cli/mesh/output.h"

#include <math.h>

#include "src/geometry/mesh_survey.h"
#include "tools/cli/json.h"
#include "tools/cli/table.h"

enum { PARTS_SHOWN = 6 };

static const struct {
    const char *one, *many, *measure, *unit, *facets;
} words[] = {
    {"point", "points", "length", "m", "ends"},
    {"segment", "segments", "length", "m", "ends"},
    {"triangle", "triangles", "area", "m^2", "edges"},
    {"quadrilateral", "quadrilaterals", "area", "m^2", "edges"},
    {"tetrahedron", "tetrahedra", "volume", "m^3", "triangles"},
};

static void print_json(const mesh_job *job, const mesh_survey *found, const char *output)
{
    const cell_mesh *mesh = &job->mesh;
    json out = json_begin();
    json_text(&out, "type", words[mesh->type].one);
    json_number(&out, "vertex_count", mesh->vertex_count);
    json_number(&out, "cell_count", mesh->cell_count);
    json_number(&out, "piece_count", found->pieces);
    json_number(&out, "boundary_facet_count", found->boundary_facets);
    json_numbers(&out, "lower", found->lower, 3);
    json_numbers(&out, "upper", found->upper, 3);
    json_number(&out, words[mesh->type].measure, found->measure);
    json_number(&out, "shortest_edge", found->shortest_edge);
    json_number(&out, "mean_edge", found->mean_edge);
    json_number(&out, "longest_edge", found->longest_edge);
    json_number(&out, "least_height", found->least_height);
    json_number(&out, "least_angle", found->least_angle);
    json_number(&out, "greatest_angle", found->greatest_angle);
    json_number(&out, "share_above_30", (double)found->wide_cells / mesh->cell_count);
    json_number(&out, "flat_or_inverted", found->unsound_cells);
    json_open(&out, "parts", '[');
    for (int i = 0; i < mesh->group_count; i++) {
        json_open(&out, NULL, '{');
        json_text(&out, "name", mesh->groups[i].name);
        json_number(&out, "vertex_count", mesh->groups[i].vertex_count);
        json_number(&out, "cell_count", mesh->groups[i].cell_count);
        json_close(&out, '}');
    }
    json_close(&out, ']');
    if (job->loaded->model)
        json_model_texts(&out, "warnings", job->loaded->model, pb_model_warning);
    else
        json_texts(&out, "warnings", job->report.warnings, job->report.warning_count);
    json_text(&out, "output", output);
    json_end(&out);
}

static void print_quality(const cell_mesh *mesh, const mesh_survey *found)
{
    printf("edges      %.4g to %.4g m, %.4g on average\n", found->shortest_edge,
           found->longest_edge, found->mean_edge);
    if (mesh->type >= CELL_TRIANGLE) {
        printf("height     %.4g m at least\n", found->least_height);
        // Rounded down, so that 100% means all.
        printf("angles     %.1f to %.1f degrees%s; above 30 in %.1f%% of the cells\n",
               found->least_angle, found->greatest_angle,
               mesh->type == CELL_TETRAHEDRON ? " between faces" : "",
               floor(1000.0 * found->wide_cells / mesh->cell_count) / 10);
    }
    if (found->unsound_cells)
        printf("unsound    %d flat or inverted, of which the first is cell %d (from 0)\n",
               found->unsound_cells, found->first_unsound);
}

void mesh_print_bounds(const double lower[3], const double upper[3])
{
    printf("bounds     ");
    for (int axis = 0; axis < 3; axis++)
        printf("%c %g to %g%s", "xyz"[axis], lower[axis] + 0.0, upper[axis] + 0.0,
               axis < 2 ? ", " : " m\n");
}

static void print_text(const mesh_job *job, const mesh_survey *found, const char *output)
{
    const cell_mesh *mesh = &job->mesh;
    printf("cells      %d %s", mesh->cell_count,
           mesh->cell_count == 1 ? words[mesh->type].one : words[mesh->type].many);
    if (found->pieces > 1) printf(", in %d pieces", found->pieces);
    printf("\nvertices   %d\n", mesh->vertex_count);
    printf("boundary   %d %s\n", found->boundary_facets, words[mesh->type].facets);
    mesh_print_bounds(found->lower, found->upper);
    printf("%-10s %g %s\n", words[mesh->type].measure, found->measure, words[mesh->type].unit);
    print_quality(mesh, found);
    for (int i = 0; i < mesh->group_count && i < PARTS_SHOWN; i++)
        printf("%s%s", i ? ", " : "parts      ", printable(job->memory, mesh->groups[i].name));
    if (mesh->group_count > PARTS_SHOWN)
        printf(" and %d more, which --json gives", mesh->group_count - PARTS_SHOWN);
    if (mesh->group_count) putchar('\n');
    if (output) printf("output     %s\n", printable(job->memory, output));
}

pb_status mesh_print(const mesh_job *job, const char *output, pb_error *error)
{
    mesh_survey found;
    if (!mesh_survey_take(&job->mesh, job->memory, &found)) return error_no_memory(error);
    (argument_text(job->flags, "--json") ? print_json : print_text)(job, &found, output);
    return PB_OK;
}
