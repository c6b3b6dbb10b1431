// What sensors ask of geoms: real shapes in the place of placeholders, and which of them rays see.
#include "src/io/mjcf/reader.h"

static bool reads_geom(const rigid_description *rigid, const sensor_description *sensor,
                       sensor_object object, int g)
{
    if (object.type == OBJECT_GEOM) return object.index == g && sensor->type != SENSOR_CONTACT;
    return object.type == OBJECT_BODY && object.index == rigid->geoms[g].body &&
           measures_separation(sensor->type);
}

pb_status require_sensed_geoms(mjcf_reader *reader, const sensor_description *sensor,
                               const char **lack)
{
    const sensor_object objects[] = {sensor->object, sensor->reference};
    for (int side = 0; side < 2; side++) {
        const sensor_object object = objects[side];
        if (object.type != OBJECT_GEOM && object.type != OBJECT_BODY) continue;
        if (object.type == OBJECT_GEOM) reader->geoms[object.index].is_visual = false;
        for (int g = 0; g < reader->rigid->geom_count; g++) {
            if (!reads_geom(reader->rigid, sensor, object, g) ||
                (reader->geoms[g].is_visual && reader->compiler.discard_visual))
                continue;
            TRY(require_geom_shape(reader, g));
            if (reader->geoms[g].unknown_shape) *lack = "the shape of its geom is not simulated";
        }
    }
    return PB_OK;
}

// The names of the materials whose alpha is zero.
static pb_status list_clear_materials(mjcf_reader *reader, name_table *clear)
{
    EACH_SECTION (section, reader, "asset")
        XML_EACH_CHILD (element, section) {
            const char *name = xml_value(element, "name");
            if (!xml_is(element, "material") || !name || names_find(clear, name)) continue;
            attributes from = attributes_of(reader, element);
            double color[4] = {1, 1, 1, 1};
            read_numbers(&from, "rgba", 1, 4, color);
            TRY(from.status);
            if (color[3] == 0 && !names_add(clear, reader->scratch, (name_entry){name, element, 0}))
                return error_no_memory(reader->report->error);
        }
    return PB_OK;
}

pb_status hide_geoms_from_rays(mjcf_reader *reader)
{
    const sensors_description *sensors = &reader->scene->sensors;
    const origin *unwarned = NULL;
    for (int i = 0; i < sensors->count && !unwarned; i++)
        if (sensors->items[i].type == SENSOR_RANGEFINDER) unwarned = &sensors->items[i].origin;
    if (!unwarned && reader->scene->scanners.count)
        unwarned = &reader->scene->scanners.items->origin;
    if (!unwarned && !reader->is_scanned) return PB_OK;

    name_table clear = {0};
    TRY(list_clear_materials(reader, &clear));
    for (int g = 0; g < reader->rigid->geom_count; g++) {
        geom_description *geom = &reader->rigid->geoms[g];
        const geom_notes *notes = &reader->geoms[g];
        if (notes->material) geom->is_unseen = names_find(&clear, notes->material);
        if (geom->is_unseen || !(notes->awaits_mesh || notes->unknown_shape)) continue;
        geom->is_unseen = true;
        if (!unwarned || (notes->is_visual && reader->compiler.discard_visual)) continue;
        TRY(report_warning(reader->report, *unwarned,
                           "rays pass through meshes that are only for looks, such as the "
                           "geom \"%s\"",
                           geom->origin.name));
        unwarned = NULL;
    }
    return PB_OK;
}
