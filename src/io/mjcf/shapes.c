#include "src/io/mjcf/shapes.h"

void read_sampling(attributes *from, sampling *how)
{
    if (read_number(from, "spacing", &how->spacing) && how->spacing <= 0)
        attributes_fail(from, "spacing must be positive: it is the distance between particles");
    how->method = read_keyword(from, "sampling", SAMPLING_WORDS, (int)how->method);
    read_integer(from, "seed", &how->seed);
}

void read_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part)
{
    const shape_type type =
        SHAPE_SPHERE + read_keyword(from, "type", "sphere capsule ellipsoid cylinder box", 0);
    placement place = {.pose = POSE_IDENTITY};
    double size[3] = {0};
    read_numbers(from, "size", 1, 3, size);
    read_pose(reader, from, &place);
    read_fromto(from, &place);
    settle_size(from, type, &place, size);
    frame = pose_compose(frame, place.pose);
    *part = (region_part){
        .type = type,
        .placed = {frame.position, quat_to_mat3(frame.orientation), vec3_load(size)},
        .volume = shape_measure(type, vec3_load(size), false)};
    region_part_bound(part);
}

void read_combined_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part)
{
    read_shape(reader, from, frame, part);
    part->combine = read_keyword(from, "combine", "add subtract intersect paint", COMBINE_ADD);
}

pb_status fill_shapes(mjcf_reader *reader, const xml_element *parent, region whole, sampling how,
                      point_cloud *cloud)
{
    cloud->volume = region_volume(whole);
    if (cloud->volume / pow(how.spacing, 3) > MOST_PARTICLES)
        return element_error(reader->report, parent, "too many particles: widen the spacing");
    if (!sample_region(whole, how, reader->scratch, cloud))
        return error_no_memory(reader->report->error);
    if (cloud->count > 0) return PB_OK;
    return element_error(reader->report, parent, "its shapes hold no particle");
}

pb_status read_shape_points(mjcf_reader *reader, const xml_element *parent, sampling how,
                            point_cloud *cloud)
{
    region_part *parts = NULL;
    int count = 0;
    XML_EACH_CHILD (child, parent) {
        if (!xml_is(child, "shape")) continue;
        attributes from = attributes_of(reader, child);
        region_part part;
        read_combined_shape(reader, &from, POSE_IDENTITY, &part);
        TRY(attributes_end_leaf(&from));
        APPEND_IN(reader, reader->scratch, parts, count, part);
    }
    TRY(fill_shapes(reader, parent, (region){parts, count}, how, cloud));
    cloud->points = arena_copy(reader->report->memory, cloud->points,
                               3 * sizeof(double) * (size_t)cloud->count);
    return cloud->points ? PB_OK : error_no_memory(reader->report->error);
}
