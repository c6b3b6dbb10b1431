#include "src/geometry/meshing/tetrahedra.h"

#include <stdio.h>

#include "src/base/memory.h"
#include "src/geometry/extent.h"
#include "src/geometry/meshing/lattice.h"
#include "src/geometry/meshing/volume/audit.h"
#include "src/geometry/meshing/volume/finish.h"
#include "src/geometry/meshing/volume/improve.h"
#include "src/geometry/meshing/volume/pieces.h"
#include "src/geometry/meshing/volume/stuffing.h"

// A solid that is thinner than this many spacings all over is refused.
#define LEAST_WIDTH 0.3

// Shares of the solid's volume by which the mesh's may differ, without a warning and at all.
#define VOLUME_NOTED 0.1
#define VOLUME_REFUSED 0.5

enum { CELLS_PER_CUBE = 12, BYTES_PER_CELL = 200, MOST_LATTICE_POINTS = 1 << 27 };

// The work is done along the first part's axes, from the corner of the solid's bounds. So a solid
// gets the same mesh wherever it is.
typedef struct {
    solid_surface surface;
    shape frame;   // in the world, with the size of the bounds [m]
    double volume; // [m^3]
    arena scratch;
    arena *memory;
    pb_error *error;
} filling;

static extent bounds_of(region whole)
{
    extent all = EXTENT_EMPTY;
    for (const region_part *part = whole.parts; part < whole.parts + whole.count; part++) {
        extent own = {VEC3_ZERO, VEC3_ZERO};
        for (int axis = 0; axis < 3; axis++) {
            own.lower[axis] = -region_part_reach(part, -vec3_unit(axis));
            own.upper[axis] = region_part_reach(part, vec3_unit(axis));
        }
        if (part->combine == COMBINE_ADD) all = extent_join(all, own);
        if (part->combine == COMBINE_INTERSECT)
            all = (extent){wide_larger(all.lower, own.lower), wide_smaller(all.upper, own.upper)};
    }
    return all;
}

static pb_status take_parts(filling *job, region given)
{
    region_part *parts = ARENA_ARRAY(&job->scratch, region_part, given.count);
    if (!parts) return error_no_memory(job->error);
    int count = 0;
    for (const region_part *part = given.parts; part < given.parts + given.count; part++) {
        if (count == 0 ? part->combine != COMBINE_ADD : part->combine == COMBINE_NOTHING) continue;
        if (count == 0) job->frame = part->form.shape;
        const mat3 back = mat3_transpose(job->frame.axes);
        parts[count] = *part;
        shape *placed = &parts[count].form.shape;
        placed->position = mat3_apply(back, placed->position - job->frame.position);
        placed->axes = count++ == 0 ? MAT3_IDENTITY : mat3_multiply(back, placed->axes);
    }
    job->surface.whole = (region){parts, count};
    job->volume = region_volume(job->surface.whole);
    if (!(job->volume > 0))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "the shapes leave no solid to mesh: the first must add, and the later "
                         "ones must not take all of it away");
    const extent bounds = bounds_of(job->surface.whole);
    for (int i = 0; i < count; i++) parts[i].form.shape.position -= bounds.lower;
    job->frame.position += mat3_apply(job->frame.axes, bounds.lower);
    job->frame.size = bounds.upper - bounds.lower;
    return PB_OK;
}

static vec3 to_world(const filling *job, vec3 point)
{
    return job->frame.position + mat3_apply(job->frame.axes, point);
}

static double greatest_of(vec3 size)
{
    return larger(size[0], larger(size[1], size[2]));
}

static pb_status check_count(const filling *job, double cells)
{
    const double spacing = job->surface.spacing;
    const memory_room room = memory_available();
    const double most = smaller(MOST_MESH_CELLS, room.bytes / BYTES_PER_CELL);
    if (cells <= most) return PB_OK;
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "a spacing of %g m would make about %.2g tetrahedra of a solid that is %.3g m "
                     "across, and there is room for %.2g: use a greater spacing, and see that "
                     "lengths are in metres",
                     spacing, cells, greatest_of(job->frame.size), most);
}

static double least_of(vec3 size)
{
    return smaller(size[0], smaller(size[1], size[2]));
}

static pb_status check_spacing(const filling *job)
{
    const double spacing = job->surface.spacing, width = least_of(job->frame.size);
    TRY(check_count(job, CELLS_PER_CUBE * job->volume / spacing / spacing / spacing));
    if (width < LEAST_WIDTH * spacing)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "the solid is %.3g m thick, too thin for a spacing of %g m: use a "
                         "spacing of %.3g m or less",
                         width, spacing, width / 2);
    if (stuffing_points(job->frame.size / spacing) > MOST_LATTICE_POINTS)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "the solid spreads over %.3g m, too far for a spacing of %g m: use a "
                         "greater spacing, or make a body of each piece",
                         greatest_of(job->frame.size), spacing);
    return PB_OK;
}

static pb_status refuse_thin(const filling *job)
{
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "most of the solid is thinner than the spacing of %g m: use a spacing below "
                     "the thickness of its walls",
                     job->surface.spacing);
}

typedef struct {
    char text[64];
} place_name;

static place_name name_place(const filling *job, vec3 in_spacings)
{
    vec3 at = to_world(job, job->surface.spacing * in_spacings);
    at = wide_select(wide_absolute(at) < 1e-3 * job->surface.spacing, VEC3_ZERO, at);
    place_name name;
    (void)snprintf(name.text, sizeof name.text, "(%.4g, %.4g, %.4g)", at[0], at[1], at[2]);
    return name;
}

static pb_status check_closed(const filling *job, const working_mesh *w)
{
    const stray_point hole = audit_holes(w);
    if (hole.distance == 0) return PB_OK;
    return error_set(job->error, PB_ERROR_ARGUMENT,
                     "the surface is open: near %s it has a hole about %.2g m wide, which is more "
                     "than the spacing; close it",
                     name_place(job, hole.point).text, 2 * hole.distance * job->surface.spacing);
}

static pb_status judge(filling *job, const working_mesh *w, double volume, const char **warning)
{
    const double spacing = job->surface.spacing, share = volume / job->volume;
    if (fabs(share - 1) > VOLUME_REFUSED) return refuse_thin(job);
    stray_point lost;
    if (!audit_lost_surface(w, job->frame.size / spacing, &job->scratch, &lost))
        return error_no_memory(job->error);
    if (lost.distance > 0)
        *warning = arena_format(job->memory,
                                "at a spacing of %g m the mesh misses a thin part, gap or hole "
                                "near %s, and has %.1f%% of the solid's volume: use a smaller "
                                "spacing",
                                spacing, name_place(job, lost.point).text, 100 * share);
    else if (fabs(share - 1) > VOLUME_NOTED)
        *warning = arena_format(job->memory,
                                "at a spacing of %g m the mesh has %.1f%% of the solid's volume: "
                                "use a smaller spacing",
                                spacing, 100 * share);
    else
        return PB_OK;
    return *warning ? PB_OK : error_no_memory(job->error);
}

static pb_status fill_solid(filling *job, cell_mesh *mesh, const char **warning)
{
    TRY(check_spacing(job));
    cell_mesh first;
    working_mesh w;
    if (!stuff_solid(&job->surface, job->frame.size / job->surface.spacing, &job->scratch, &first))
        return error_no_memory(job->error);
    if (first.cell_count == 0) return refuse_thin(job);
    TRY(check_count(job, first.cell_count));
    if (!working_open(&first, &job->surface, &job->scratch, &w)) return error_no_memory(job->error);
    TRY(check_closed(job, &w));
    tidy_pieces(&w);
    improve_tetrahedra(&w);
    if (!finish_tetrahedra(&w, job->memory, &job->scratch, mesh))
        return error_no_memory(job->error);
    return judge(job, &w, tetrahedra_measure(mesh).volume, warning);
}

// A side that is shorter than the spacing gets one interval, so no box is too thin to be meshed.
static pb_status fill_box(filling *job, cell_mesh *mesh, const char **warning)
{
    lattice box = {.type = CELL_TETRAHEDRON};
    double cells = 5;
    for (int axis = 0; axis < 3; axis++) {
        box.upper[axis] = job->frame.size[axis];
        box.counts[axis] = lattice_count(box.upper[axis], job->surface.spacing);
        cells *= larger(round(box.upper[axis] / job->surface.spacing), 1);
    }
    TRY(check_count(job, cells));
    TRY(lattice_mesh(&box, job->memory, mesh, job->error));
    const double width = least_of(job->frame.size);
    bool is_flat = false;
    for (int axis = 0; axis < 3; axis++)
        is_flat |= width < LEAST_WIDTH * box.upper[axis] / box.counts[axis];
    if (!is_flat) return PB_OK;
    *warning = arena_format(job->memory,
                            "the box is %.3g m thick, so a spacing of %g m makes flat tetrahedra, "
                            "which resist bending too much: use a spacing of %.3g m or less",
                            width, job->surface.spacing, width / 2);
    return *warning ? PB_OK : error_no_memory(job->error);
}

static pb_status fill(filling *job, region whole, cell_mesh *mesh, const char **warning)
{
    const double spacing = job->surface.spacing;
    if (!(spacing > 0 && isfinite(spacing)))
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "the spacing is %g: give the length of the edges, such as 0.01", spacing);
    TRY(take_parts(job, whole));
    const region own = job->surface.whole;
    if (own.count == 1 && !own.parts->form.solid) job->surface.growth = 0;
    TRY(own.count == 1 && own.parts->form.type == SHAPE_BOX ? fill_box(job, mesh, warning)
                                                            : fill_solid(job, mesh, warning));
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++)
        vec3_store(mesh->vertices + 3 * v, to_world(job, vec3_load(mesh->vertices + 3 * v)));
    return PB_OK;
}

pb_status tetrahedra_fill(region whole, double spacing, arena *memory, cell_mesh *mesh,
                          const char **warning, pb_error *error)
{
    filling job = {
        {.spacing = spacing, .growth = SURFACE_GROWTH}, .memory = memory, .error = error};
    *warning = NULL;
    const pb_status status = fill(&job, whole, mesh, warning);
    arena_free(&job.scratch);
    return status;
}
