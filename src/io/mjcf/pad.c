// The sensor <pad>, and its <track> children.
#include "src/io/mjcf/instruments.h"

enum {
    USUAL_SAMPLES = 500,
    MOST_SAMPLES = 1 << 20,
    MOST_GRID_MARKERS = 1 << 20,
    MOST_LISTED_MARKERS = 1 << 14
};

// Keeps the geom from discardvisual, and gives it its real shape.
static pb_status require_shape(mjcf_reader *reader, const xml_element *element, sensor_object geom)
{
    reader->geoms[geom.index].is_visual = false;
    TRY(require_geom_shape(reader, geom.index));
    if (!reader->geoms[geom.index].unknown_shape) return PB_OK;
    return element_error(reader->report, element, "the shape of \"%s\" is not simulated",
                         geom.name);
}

static pb_status read_track(mjcf_reader *reader, const xml_element *element, pad_description *pad,
                            int *sample_count)
{
    TRY(element_expect(reader->report, element, "track"));
    attributes from = attributes_of(reader, element);
    const sensor_object body = read_named_object(reader, &from, OBJECT_BODY);
    const sensor_object geom = read_named_object(reader, &from, OBJECT_GEOM);
    pad_track track = {xml_origin(element), body.type ? body : geom, USUAL_SAMPLES};
    track.origin.name = "track";
    if (!body.type == !geom.type) attributes_fail(&from, "it needs either a body or a geom");
    read_integer(&from, "samples", &track.sample_count);
    if (track.sample_count < 0 || track.sample_count > MOST_SAMPLES - *sample_count)
        attributes_fail(&from, "a pad's samples must be from 0 to %d in all", MOST_SAMPLES);
    TRY(attributes_end_leaf(&from));
    *sample_count += track.sample_count;
    if (geom.type) TRY(require_shape(reader, element, geom));
    APPEND(reader, pad->tracks, pad->track_count, track);
    return PB_OK;
}

static void read_markers(const mjcf_reader *reader, attributes *from, pad_description *pad)
{
    const int on_grid = read_counts(from, "markers", 2, MOST_GRID_MARKERS, pad->counts);
    const int listed = read_triples(reader, from, "points", &pad->points);
    pad->marker_count = on_grid + listed;
    if (!on_grid == !listed)
        attributes_fail(from, "it needs either markers, the two counts of a grid, or points");
    if (listed > MOST_LISTED_MARKERS)
        attributes_fail(from, "it takes at most %d points", MOST_LISTED_MARKERS);
    pad->areas = read_number_for_each(reader, from, "area", listed ? listed : 1, "points");
    if (pad->areas && on_grid) attributes_fail(from, "area goes with points");
    for (int i = 0; pad->areas && i < listed; i++)
        if (!(pad->areas[i] > 0)) attributes_fail(from, "each area must be above 0");
}

pb_status read_pad(mjcf_reader *reader, attributes *from, origin where)
{
    const xml_element *element = from->element;
    pad_description pad = {where, .gel = read_named_object(reader, from, OBJECT_GEOM)};
    for (int k = 0; k < PAD_PROPERTY_COUNT; k++) pad.properties[k] = pad_properties[k].usual[0];
    read_properties(from, pad_properties, PAD_PROPERTY_COUNT, pad.properties);
    read_markers(reader, from, &pad);
    require(from, "geom");
    if (!element->first_child)
        attributes_fail(from, "it feels nothing without a <track body> or <track geom>");
    TRY(attributes_end(from));
    TRY(require_shape(reader, element, pad.gel));
    const shape_type type = reader->rigid->geoms[pad.gel.index].type;
    if (type <= SHAPE_HEIGHT_FIELD || (pad.counts[0] && type != SHAPE_BOX))
        return element_error(reader->report, element,
                             "\"%s\" is a %s, but a grid of markers needs a box, and points a "
                             "bounded shape",
                             pad.gel.name, shape_name(type));
    int sample_count = 0;
    XML_EACH_CHILD (child, element) TRY(read_track(reader, child, &pad, &sample_count));
    APPEND(reader, reader->scene->pads.items, reader->scene->pads.count, pad);
    return PB_OK;
}
