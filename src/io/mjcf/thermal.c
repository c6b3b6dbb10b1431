// <thermal>, which says how links hold heat, and the sensor <temperature>.
#include "src/io/mjcf/instruments.h"

#define ROOM_TEMPERATURE 21.0 // [degC]
#define USUAL_LAG 0.01        // [s]

enum { MOST_CELLS = 1 << 20 };

static void read_temperature(attributes *from, const char *name, double *value)
{
    if (read_number(from, name, value) && !(*value >= ABSOLUTE_ZERO && *value <= 1e9))
        attributes_fail(from, "%s is in degrees Celsius, from %g to 1e9", name, ABSOLUTE_ZERO);
}

static void read_matter(attributes *from, thermal_link *link)
{
    read_temperature(from, "temperature", &link->temperature);
    read_properties(from, thermal_properties, THERMAL_PROPERTY_COUNT, link->properties);
    for (int k = THERMAL_CONDUCTIVITY; k <= THERMAL_CAPACITY; k++)
        if (link->properties[k] == 0)
            attributes_fail(from, "%s must be above 0", thermal_properties[k].name);
}

static void read_link(const mjcf_reader *reader, attributes *from, thermal_link *link)
{
    link->body = read_named_object(reader, from, OBJECT_BODY);
    read_matter(from, link);
    link->has_box = read_numbers(from, "size", 3, 3, link->size);
    for (int axis = 0; axis < 3 && link->has_box; axis++)
        if (!(link->size[axis] >= 1e-9 && link->size[axis] <= 1e9))
            attributes_fail(from, "size takes three half lengths, from 1e-9 m to 1e9 m");
    if (read_numbers(from, "pos", 3, 3, link->center) && !link->has_box)
        attributes_fail(from, "pos means nothing without a size");
}

static pb_status read_thermal_link(mjcf_reader *reader, const xml_element *element)
{
    thermal_description *all = &reader->scene->thermal;
    TRY(element_expect(reader->report, element, "link"));
    attributes from = attributes_of(reader, element);
    thermal_link link = all->usual;
    link.origin = xml_origin(element);
    link.origin.name = "link";
    read_link(reader, &from, &link);
    read_boolean(&from, "lumped", &link.is_lumped);
    require(&from, "body");
    TRY(attributes_end_leaf(&from));
    if (link.body.index == 0 && !xml_value(element, "lumped")) link.is_lumped = false;
    APPEND(reader, all->links, all->link_count, link);
    return PB_OK;
}

pb_status read_thermal(mjcf_reader *reader)
{
    thermal_description *all = &reader->scene->thermal;
    *all = (thermal_description){
        .usual.temperature = ROOM_TEMPERATURE, .ambient = ROOM_TEMPERATURE, .depth_weight = 1};
    for (int k = 0; k < THERMAL_PROPERTY_COUNT; k++)
        all->usual.properties[k] = thermal_properties[k].usual[0];
    EACH_SECTION (element, reader, "thermal") {
        attributes from = attributes_of(reader, element);
        read_matter(&from, &all->usual);
        read_boolean(&from, "lumped", &all->usual.is_lumped);
        read_temperature(&from, "ambient", &all->ambient);
        read_amount(&from, "contact_depth_weight", &all->depth_weight);
        TRY(attributes_end(&from));
        all->is_given = true;
    }
    EACH_SECTION (section, reader, "thermal")
        XML_EACH_CHILD (element, section) TRY(read_thermal_link(reader, element));
    return PB_OK;
}

pb_status read_temperature_grid(mjcf_reader *reader, attributes *from, origin where)
{
    thermal_description *all = &reader->scene->thermal;
    thermal_link grid = all->usual;
    grid.origin = where;
    grid.lag = USUAL_LAG;
    grid.cells[0] = grid.cells[1] = grid.cells[2] = 1;
    read_link(reader, from, &grid);
    const int count = read_counts(from, "cells", 3, MOST_CELLS, grid.cells);
    double whole = count;
    for (const thermal_link *other = all->grids; other && other < all->grids + all->grid_count;
         other++)
        whole += other->cells[0] * other->cells[1] * other->cells[2];
    if (whole > 16.0 * MOST_CELLS)
        attributes_fail(from, "all grids together may have %d cells", 16 * MOST_CELLS);
    grid.generation =
        read_number_for_each(reader, from, "heat_generation", count ? count : 1, "cells");
    read_amount(from, "lag", &grid.lag);
    require(from, "body");
    TRY(attributes_end_leaf(from));
    APPEND(reader, all->grids, all->grid_count, grid);
    return PB_OK;
}
