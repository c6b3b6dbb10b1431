#include "src/io/mjcf/instruments.h"

#include "src/io/mjcf/traits.h"

sensor_object read_named_object(const mjcf_reader *reader, attributes *from, object_type type)
{
    const char *kind = type == OBJECT_BODY ? "body" : type == OBJECT_GEOM ? "geom" : "site";
    const name_table *names = type == OBJECT_BODY   ? &reader->names.bodies
                              : type == OBJECT_GEOM ? &reader->names.geoms
                                                    : &reader->names.sites;
    const int index = read_reference(from, kind, names, kind, LEFT_OUT);
    if (index != LEFT_OUT)
        return (sensor_object){type, index, object_name(reader->rigid, type, index)};
    if (xml_value(from->element, kind)) attributes_fail(from, "its %s was left out", kind);
    return (sensor_object){.type = OBJECT_NONE};
}

void read_properties(attributes *from, const property_info *infos, int count, double *values)
{
    for (int k = 0; k < count; k++) {
        const property_info *info = &infos[k];
        double value;
        if (!read_number(from, info->name, &value)) continue;
        if (value != info->usual[0] && value < info->lower)
            attributes_fail(from, "%s must be at least %g", info->name, info->lower);
        if (value > info->upper)
            attributes_fail(from, "%s must be at most %g", info->name, info->upper);
        values[k] = value;
    }
}

double *read_number_for_each(const mjcf_reader *reader, attributes *from, const char *name,
                             int count, const char *things)
{
    const trait given = read_trait(reader, from, name, 1, count, things);
    double *values = given.numbers ? ARENA_ARRAY(reader->report->memory, double, count) : NULL;
    if (given.numbers && !values) from->status = error_no_memory(reader->report->error);
    for (int i = 0; values && i < count; i++) values[i] = given.numbers[given.is_list ? i : 0];
    return values;
}

int read_triples(const mjcf_reader *reader, attributes *from, const char *name, double **values)
{
    const int count = read_many_numbers(from, reader->report->memory, name, values);
    if (count % 3) attributes_fail(from, "%s takes three numbers each, but has %d", name, count);
    return from->status == PB_OK ? count / 3 : 0;
}

int read_counts(attributes *from, const char *name, int rank, int most, int *counts)
{
    if (!read_integers(from, name, rank, rank, counts)) return 0;
    double product = 1;
    for (int k = 0; k < rank; k++) product *= counts[k] > 0 ? (double)counts[k] : INFINITY;
    if (product <= most) return (int)product;
    attributes_fail(from, "%s takes whole numbers from 1 up, whose product is at most %d", name,
                    most);
    return 0;
}

pb_status read_instrument(mjcf_reader *reader, const xml_element *element)
{
    if (!xml_is(reader->root, "pullback"))
        return element_error(reader->report, element,
                             "MJCF has no such sensor: make the root <pullback version=\"1\">");
    attributes from = attributes_of(reader, element);
    const char *name = read_text(&from, "name");
    if (!name || !*name)
        return element_error(reader->report, element,
                             "it needs a name, which begins those of its fields");
    origin where;
    TRY(define_entity(reader, &reader->names.sensors, "sensor", HAS_OWN_FIELDS, element, &where));
    TRY(define_prefix(reader, element, 0, &where));
    if (xml_is(element, "temperature")) return read_temperature_grid(reader, &from, where);
    return xml_is(element, "pad") ? read_pad(reader, &from, where)
                                  : read_scanner(reader, &from, where);
}

void renumber_instruments(mjcf_reader *reader)
{
    const scene_description *scene = reader->scene;
    for (int i = 0; i < scene->thermal.grid_count; i++)
        renumber_object(reader->rigid, &scene->thermal.grids[i].body);
    for (int i = 0; i < scene->thermal.link_count; i++)
        renumber_object(reader->rigid, &scene->thermal.links[i].body);
    for (int i = 0; i < scene->scanners.count; i++)
        renumber_object(reader->rigid, &scene->scanners.items[i].site);
    for (pad_description *pad = scene->pads.items;
         pad && pad < scene->pads.items + scene->pads.count; pad++) {
        renumber_object(reader->rigid, &pad->gel);
        for (int t = 0; t < pad->track_count; t++)
            renumber_object(reader->rigid, &pad->tracks[t].object);
    }
}
