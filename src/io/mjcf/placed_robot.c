// An <include> of a URDF. It becomes an <attach> that holds its model, so that the robot takes
// neither the scene's units nor its defaults.
#include "src/io/attributes.h"
#include "src/io/mjcf/document.h"
#include "src/io/urdf/urdf.h"

// A new element in the include's place, with those of its attributes that are in a word list.
static xml_element *wrap(arena *memory, const xml_element *include, const char *tag,
                         const char *names, xml_element *child)
{
    xml_element *element = arena_copy(memory, include, sizeof *element);
    xml_attribute *kept = ARENA_ARRAY(memory, xml_attribute, include->attribute_count);
    if (!element || !kept || !child) return NULL;
    element->tag = tag;
    element->attributes = kept;
    element->attribute_count = 0;
    for (int i = 0; i < include->attribute_count; i++)
        if (word_index(names, include->attributes[i].name, false) >= 0)
            kept[element->attribute_count++] = include->attributes[i];
    element->first_child = child;
    element->next = NULL;
    if (!xml_is(child, "mujoco")) child->parent = element; // a model stays a root
    return element;
}

#define POSE_NAMES "pos quat axisangle euler xyaxes zaxis"

pb_status place_robot(arena *memory, load_report *report, const xml_element *include,
                      const char *package_path, xml_element **root)
{
    attributes from = {.report = report, .element = include};
    urdf_options options = {.package_path = package_path};
    read_boolean(&from, "floating", &options.floating);
    pass_over(&from, "file prefix " POSE_NAMES);
    TRY(attributes_end_leaf(&from));
    TRY(urdf_translate(memory, report, options, root));
    xml_element *placed = wrap(memory, include, "attach", "prefix", *root);
    placed = wrap(memory, include, "frame", POSE_NAMES, placed);
    if (include->depth == 1) placed = wrap(memory, include, "worldbody", "", placed);
    *root = wrap(memory, include, "mujocoinclude", "", placed);
    return *root ? PB_OK : error_no_memory(report->error);
}
