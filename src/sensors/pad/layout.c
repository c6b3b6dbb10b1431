#include "src/sensors/pad/layout.h"

#include "src/geometry/distance.h"
#include "src/math/quat.h"
#include "src/sensors/pad/markers.h"

typedef struct {
    pad_model *pad;
    const rigid_model *rigid;
    load_report *report;
} layout;

// In the geom's own frame, or else in its body's.
static collider written_collider(const rigid_model *rigid, const pad_shape *own, bool is_placed)
{
    const geom_description *geom = &rigid->scene->geoms[own->geom];
    collider c = {
        {VEC3_ZERO, MAT3_IDENTITY, vec3_load(geom->size)}, geom->type, .solid = own->solid};
    if (is_placed) {
        c.shape.position = vec3_load(geom->pos);
        c.shape.axes = quat_to_mat3(wide_load(geom->quat));
    }
    if (geom->type != SHAPE_MESH) return c;
    c.shape.size = vec3_load(rigid->scene->meshes[geom->asset].scale);
    collider_take_mesh(&rigid->meshes[geom->asset], &c);
    return c;
}

static pb_status make_shape(const layout *job, int g, pad_shape *made)
{
    const geom_description *geom = &job->rigid->scene->geoms[g];
    *made = (pad_shape){.geom = g};
    if (geom->type != SHAPE_MESH) return PB_OK;
    solid_mesh *solid = ARENA_ARRAY(job->report->memory, solid_mesh, 1);
    made->solid = solid;
    const solid_mesh_status status =
        solid ? solid_mesh_from_hull(&job->rigid->meshes[geom->asset].hull, job->report->memory,
                                     solid)
              : SOLID_MESH_NO_MEMORY;
    if (status == SOLID_MESH_NO_MEMORY) return error_no_memory(job->report->error);
    if (status == SOLID_MESH_OK) return PB_OK;
    return report_error(job->report, job->pad->description->origin,
                        "the mesh of '%s' is too thin for a pad to tell its inside",
                        geom->origin.name);
}

static bool is_bounded(const layout *job, const pad_shape *own)
{
    return job->rigid->scene->geoms[own->geom].type > SHAPE_HEIGHT_FIELD;
}

// Whether another of the track's shapes, which start at `first`, hides a point of this one.
static bool is_buried(const layout *job, int first, const pad_shape *own, vec3 point)
{
    const pad_model *pad = job->pad;
    for (const pad_shape *other = pad->shapes + first; other < pad->shapes + pad->shape_count;
         other++) {
        if (other == own || !is_bounded(job, other)) continue;
        const collider c = written_collider(job->rigid, other, true);
        surface_distance found;
        const double skin = 1e-9 * vec3_norm(vec3_load(job->rigid->scene->geoms[other->geom].size));
        // Of two faces that lie on each other, the first keeps its samples.
        if (distance_find(&c, point, skin, &found) && (found.distance < -skin || other < own))
            return true;
    }
    return false;
}

// The shapes share the samples by their areas.
static void place_samples(const layout *job, int first, int count)
{
    pad_model *pad = job->pad;
    double whole = 0, passed = 0;
    for (int s = first; s < pad->shape_count; s++) {
        const collider c = written_collider(job->rigid, &pad->shapes[s], true);
        if (is_bounded(job, &pad->shapes[s])) whole += surface_area(&c);
    }
    for (pad_shape *own = pad->shapes + first; own < pad->shapes + pad->shape_count; own++) {
        own->first_sample = own->sample_end = pad->sample_count;
        if (!is_bounded(job, own)) continue;
        const collider c = written_collider(job->rigid, own, true);
        const long before = lround(count * (passed / whole));
        passed += surface_area(&c);
        const int share = (int)(lround(count * (passed / whole)) - before);
        surface_sample *drawn = pad->samples + pad->sample_count;
        if (share > 0) surface_sample_fill(&c, share, drawn);
        for (int k = 0; k < share; k++) {
            const vec3 point =
                c.shape.position + mat3_apply(c.shape.axes, sample_place(&c, &drawn[k]));
            if (!is_buried(job, first, own, point)) pad->samples[pad->sample_count++] = drawn[k];
        }
        own->sample_end = pad->sample_count;
    }
}

static bool is_tracked_by(const layout *job, const pad_track *track, int g)
{
    const geom_description *geom = &job->rigid->scene->geoms[g];
    if (track->object.type == OBJECT_GEOM) return g == track->object.index;
    return geom->body == track->object.index && (geom->contype || geom->conaffinity);
}

static pb_status add_track(const layout *job, const pad_track *track)
{
    pad_model *pad = job->pad;
    const rigid_description *scene = job->rigid->scene;
    const int first = pad->shape_count;
    for (int g = 0; g < scene->geom_count; g++) {
        if (!is_tracked_by(job, track, g)) continue;
        const char *name = scene->geoms[g].origin.name;
        if (scene->geoms[g].body == scene->geoms[pad->gel.geom].body)
            return report_error(job->report, track->origin,
                                "track: '%s' is on the pad's own body, and cannot move against it",
                                name);
        for (int s = 0; s < first; s++)
            if (pad->shapes[s].geom == g)
                return report_error(job->report, track->origin, "track: '%s' is tracked twice",
                                    name);
        TRY(make_shape(job, g, &pad->shapes[pad->shape_count++]));
        if (scene->geoms[g].type <= SHAPE_HEIGHT_FIELD && track->sample_count)
            TRY(report_warning(job->report, track->origin,
                               "track: '%s' has no bounds to spread samples in, so it indents the "
                               "pad but does not shear it: use a box, or give samples=\"0\"",
                               name));
    }
    if (pad->shape_count == first)
        return report_error(job->report, track->origin,
                            "track: '%s' has no geom that can touch: track one by its name",
                            track->object.name);
    place_samples(job, first, track->sample_count);
    return PB_OK;
}

pb_status pad_lay_out(pad_model *pad, const rigid_model *rigid, load_report *report)
{
    const layout job = {pad, rigid, report};
    const pad_description *written = pad->description;
    size_t most = 0;
    for (int t = 0; t < written->track_count; t++) most += (size_t)written->tracks[t].sample_count;
    pad->shapes = ARENA_ARRAY(report->memory, pad_shape, rigid->scene->geom_count);
    pad->samples = ARENA_ZEROED(report->memory, surface_sample, most);
    if (report->memory->failed) return error_no_memory(report->error);
    TRY(make_shape(&job, written->gel.index, &pad->gel));
    const collider gel = written_collider(rigid, &pad->gel, false);
    TRY(pad_place_markers(pad, &gel, report));
    for (int t = 0; t < written->track_count; t++) TRY(add_track(&job, &written->tracks[t]));
    return PB_OK;
}
