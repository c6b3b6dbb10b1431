#include "src/io/urdf/robot.h"

#include <stdio.h>

// The most attributes that a written element has.
enum { WRITTEN_ATTRIBUTE_LIMIT = 12 };

const xml_element *first_tagged(const xml_element *parent, const char *tag)
{
    EACH_TAGGED(child, parent, tag) return child;
    return NULL;
}

const xml_element *child_or_empty(urdf_robot *robot, const xml_element *parent, const char *tag)
{
    const xml_element *child = first_tagged(parent, tag);
    if (child) return child;
    const xml_element empty = {
        .tag = tag, .file = parent->file, .line = parent->line, .parent = (xml_element *)parent};
    child = arena_copy(robot->memory, &empty, sizeof empty);
    return child ? child : parent;
}

attributes attributes_in(const urdf_robot *robot, const xml_element *element)
{
    return (attributes){.report = robot->report, .c_locale = robot->c_locale, .element = element};
}

const char *read_required(attributes *from, const char *name)
{
    const char *value = xml_value(from->element, name);
    if (value && value[strspn(value, " ")]) return value;
    attributes_fail(from, "%s is missing", name);
    return "";
}

// Roll, pitch and yaw are turns about the parent's x, y and z, in that order.
pb_status read_origin(urdf_robot *robot, const xml_element *parent, pose *frame)
{
    attributes from = attributes_in(robot, child_or_empty(robot, parent, "origin"));
    double position[3] = {0}, angles[3] = {0};
    read_numbers(&from, "xyz", 3, 3, position);
    read_numbers(&from, "rpy", 3, 3, angles);
    *frame = (pose){vec3_load(position), QUAT_IDENTITY};
    for (int i = 0; i < 3; i++)
        frame->orientation =
            quat_multiply(quat_from_axis_angle(vec3_unit(i), angles[i]), frame->orientation);
    return from.status;
}

pb_status mention_misspellings(urdf_robot *robot, const xml_element *parent, const char *tags)
{
    XML_EACH_CHILD (child, parent) {
        if (word_index(tags, child->tag, false) >= 0) continue;
        suggestion nearest = {.given = child->tag};
        suggest_from_words(&nearest, tags);
        if (*nearest.advice)
            TRY(element_warning(robot->report, child, "it is passed over%s", nearest.advice));
    }
    return PB_OK;
}

branch write_element(urdf_robot *robot, branch *parent, const char *tag, const xml_element *source)
{
    xml_element *element = ARENA_ARRAY(robot->memory, xml_element, 1);
    xml_attribute *room = ARENA_ARRAY(robot->memory, xml_attribute, WRITTEN_ATTRIBUTE_LIMIT);
    if (robot->memory->failed) return (branch){0};
    *element = (xml_element){.tag = tag,
                             .file = source->file,
                             .line = source->line,
                             .depth = parent->element ? parent->element->depth + 1 : source->depth,
                             .attributes = room,
                             .parent = parent->element};
    *parent->end = element;
    parent->end = &element->next;
    return (branch){element, &element->first_child};
}

void write_text(urdf_robot *robot, branch to, const char *name, const char *value)
{
    if (robot->memory->failed || !value) return;
    to.element->attributes[to.element->attribute_count++] = (xml_attribute){name, value};
}

// Seventeen digits give the same double back.
void write_numbers(urdf_robot *robot, branch to, const char *name, int count, wide values)
{
    char digits[WIDE_LANES * 32] = "";
    const locale_t users = uselocale(robot->c_locale);
    for (int i = 0; i < count; i++) {
        const size_t length = strlen(digits);
        (void)snprintf(digits + length, sizeof digits - length, "%.17g ", values[i]);
    }
    (void)uselocale(users);
    write_text(robot, to, name, arena_copy(robot->memory, digits, strlen(digits) + 1));
}

void write_pose(urdf_robot *robot, branch to, pose frame)
{
    write_numbers(robot, to, "pos", 3, frame.position);
    write_numbers(robot, to, "quat", 4, frame.orientation);
}

const char *unique_name(urdf_robot *robot, name_table *table, const char *wanted)
{
    const char *name = wanted;
    for (int number = 1; name && names_find(table, name); number++)
        name = arena_format(robot->memory, "%s_%d", wanted, number);
    return name && names_add(table, robot->memory, (name_entry){name, robot->root, 0}) ? name
                                                                                       : NULL;
}
