// <visual> and <material>. One that is malformed is left out in silence, since no physics depends
// on it; a missing file is a warning.
#include "src/io/urdf/robot.h"

static const char *color_of(const xml_element *material)
{
    const xml_element *color = first_tagged(material, "color");
    return color ? xml_value(color, "rgba") : NULL;
}

static void define_material(urdf_robot *robot, const xml_element *material)
{
    const char *name = xml_value(material, "name");
    if (name && *name && color_of(material) && !names_find(&robot->names.materials, name))
        (void)names_add(&robot->names.materials, robot->memory, (name_entry){name, material, 0});
}

void read_materials(urdf_robot *robot)
{
    EACH_TAGGED(material, robot->root, "material") define_material(robot, material);
    for (int i = 0; i < robot->link_count; i++)
        XML_EACH_CHILD (part, robot->links[i].element)
            if (xml_is(part, "visual"))
                define_material(robot, child_or_empty(robot, part, "material"));
}

static const char *find_color(urdf_robot *robot, const xml_element *visual)
{
    const xml_element *material = child_or_empty(robot, visual, "material");
    const char *name = xml_value(material, "name");
    const name_entry *named = name ? names_find(&robot->names.materials, name) : NULL;
    return color_of(material) || !named ? color_of(material) : color_of(named->element);
}

static pb_status find_file(urdf_robot *robot, const xml_element *mesh, const char **path)
{
    const char *filename = xml_value(mesh, "filename");
    name_table *missing = &robot->names.missing_files;
    if (!filename || names_find(missing, filename)) return PB_OK;
    *path = locate_mesh(robot, filename);
    if (*path) return PB_OK;
    if (!names_add(missing, robot->memory, (name_entry){filename, mesh, 0}))
        return error_no_memory(robot->report->error);
    return element_warning(robot->report, mesh, "the visual mesh \"%s\" is missing", filename);
}

// Whether the shape's frame and size can be read. A mesh's size is its scale.
static bool read_shape(urdf_robot *robot, const xml_element *visual, const xml_element *form,
                       pose *frame, double *size)
{
    load_report *report = robot->report, silent = {.memory = robot->memory};
    robot->report = &silent;
    attributes from = attributes_in(robot, form);
    if (xml_is(form, "mesh"))
        read_scale(&from, size);
    else
        (void)read_size(&from, size);
    const bool is_sound = read_origin(robot, visual, frame) == PB_OK && from.status == PB_OK;
    robot->report = report;
    return is_sound && word_index(GEOMETRY_TAGS, form->tag, false) >= 0;
}

static pb_status write_visual(urdf_robot *robot, branch *body, const xml_element *visual,
                              bool *is_drawn)
{
    const xml_element *form = child_or_empty(robot, visual, "geometry")->first_child;
    const char *path = NULL;
    if (form && xml_is(form, "mesh")) TRY(find_file(robot, form, &path));
    pose frame;
    double size[3] = {0};
    if (!form || (xml_is(form, "mesh") && !path) ||
        !read_shape(robot, visual, form, &frame, size)) {
        *is_drawn = false;
        return PB_OK;
    }
    const branch written = write_element(robot, body, VISUAL_TAG, form);
    write_text(robot, written, "type", xml_is(form, "drake:capsule") ? "capsule" : form->tag);
    write_text(robot, written, "file", path);
    write_text(robot, written, "rgba", find_color(robot, visual));
    write_numbers(robot, written, "size", 3, vec3_load(size));
    write_pose(robot, written, frame);
    return PB_OK;
}

pb_status write_visuals(urdf_robot *robot, urdf_link *link, branch *body)
{
    link->is_drawn = first_tagged(link->element, "visual") ||
                     (link->parent && link->joint.type == URDF_FIXED && link->parent->is_drawn);
    XML_EACH_CHILD (visual, link->element)
        if (xml_is(visual, "visual")) TRY(write_visual(robot, body, visual, &link->is_drawn));
    return PB_OK;
}
