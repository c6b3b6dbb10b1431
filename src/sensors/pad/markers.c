#include "src/sensors/pad/markers.h"

#include "src/geometry/distance.h"

static void place_grid(pad_model *pad, vec3 size)
{
    const int *counts = pad->description->counts;
    for (int axis = 0; axis < 2; axis++) pad->steps[axis] = 2 * size[axis] / counts[axis];
    for (int i = 0; i < counts[0]; i++)
        for (int j = 0; j < counts[1]; j++)
            pad->markers[i * counts[1] + j] =
                (pad_marker){vec3_make((i + 0.5) * pad->steps[0] - size[0],
                                       (j + 0.5) * pad->steps[1] - size[1], size[2]),
                             vec3_unit(2), pad->steps[0] * pad->steps[1]};
}

static pad_marker marker_near(const collider *gel, vec3 point)
{
    if (gel->type == SHAPE_BOX)
        return (pad_marker){vec3_make(point[0], point[1], gel->shape.size[2]), vec3_unit(2), 0};
    surface_distance found;
    (void)distance_find(gel, point, INFINITY, &found);
    return (pad_marker){point - found.distance * found.normal, found.normal, 0};
}

static pb_status place_list(const pad_model *pad, const collider *gel, load_report *report)
{
    const pad_description *written = pad->description;
    for (int i = 0; i < pad->marker_count; i++)
        pad->markers[i] = marker_near(gel, vec3_load(written->points + 3 * i));
    for (int i = 0; i < pad->marker_count; i++) {
        pad_marker *own = &pad->markers[i];
        own->area = written->areas ? written->areas[i] : INFINITY;
        for (int j = 0; j < pad->marker_count && !written->areas; j++) {
            const vec3 apart = pad->markers[j].position - own->position;
            if (j != i) own->area = smaller(own->area, vec3_dot(apart, apart));
        }
        if (!(own->area > 0 && isfinite(own->area + vec3_dot(own->position, own->normal))))
            return report_error(report, written->origin,
                                "pad '%s': marker %d has no neighbour to take its area from, or "
                                "lies on one: give an area",
                                written->origin.name, i);
    }
    return PB_OK;
}

pb_status pad_place_markers(pad_model *pad, const collider *gel, load_report *report)
{
    pad->marker_count = pad->description->marker_count;
    pad->markers = ARENA_ARRAY(report->memory, pad_marker, pad->marker_count);
    if (!pad->markers) return error_no_memory(report->error);
    pad->is_flat = gel->type == SHAPE_BOX;
    if (pad->description->counts[0])
        place_grid(pad, gel->shape.size);
    else
        TRY(place_list(pad, gel, report));
    double area = 0;
    for (int i = 0; i < pad->marker_count; i++) {
        area += pad->markers[i].area;
        pad->radius = larger(pad->radius, vec3_norm(pad->markers[i].position));
    }
    pad->spacing = sqrt(area / pad->marker_count);
    return PB_OK;
}
