// <collision> as geoms.
#include "src/io/path.h"
#include "src/io/urdf/robot.h"

#define PACKAGE_ADVICE                                                                           \
    ": it is in no package of that name above this file, in ROS_PACKAGE_PATH or in the package " \
    "path"

// Gives the name of the asset for a file at a scale, which is written when it is first used.
static const char *name_mesh(urdf_robot *robot, const xml_element *element, const char *path,
                             vec3 scale)
{
    arena *memory = robot->memory;
    const char *key = arena_format(memory, "%a %a %a %s", scale[0], scale[1], scale[2], path);
    if (!key) return NULL;
    const name_entry *earlier = names_find(&robot->names.mesh_uses, key);
    if (earlier) return xml_value(earlier->element, "name");
    const char *name = unique_name(robot, &robot->names.meshes, path_stem(memory, path));
    const branch asset = write_element(robot, &robot->assets, "mesh", element);
    write_text(robot, asset, "name", name);
    write_text(robot, asset, "file", path);
    write_numbers(robot, asset, "scale", 3, scale);
    if (robot->weighs_shapes) write_text(robot, asset, "inertia", "convex");
    if (memory->failed) return NULL;
    return names_add(&robot->names.mesh_uses, memory, (name_entry){key, asset.element, 0}) ? name
                                                                                           : NULL;
}

void read_scale(attributes *from, double *scale)
{
    scale[0] = 1;
    const int count = read_numbers(from, "scale", 1, 3, scale);
    if (count == 2) attributes_fail(from, "scale takes 1 or 3 numbers, not 2");
    if (count < 3) scale[1] = scale[2] = scale[0];
}

static pb_status read_mesh(urdf_robot *robot, const xml_element *element, const char **name)
{
    attributes from = attributes_in(robot, element);
    const char *filename = read_required(&from, "filename");
    double scale[3];
    read_scale(&from, scale);
    TRY(from.status);
    const char *path = locate_mesh(robot, filename);
    *name = path ? name_mesh(robot, element, path, vec3_load(scale)) : NULL;
    if (robot->memory->failed) return error_no_memory(robot->report->error);
    if (path) return PB_OK;
    return element_file_error(robot->report, element, "the collision mesh \"%s\" is missing%s",
                              filename, package_of(filename) ? PACKAGE_ADVICE : "");
}

int read_size(attributes *from, double *size)
{
    if (xml_is(from->element, "box")) {
        (void)read_required(from, "size");
        read_amounts(from, "size", 3, 3, size);
        vec3_store(size, 0.5 * vec3_load(size));
        return 3;
    }
    (void)read_required(from, "radius");
    read_amount(from, "radius", &size[0]);
    if (xml_is(from->element, "sphere")) return 1;
    (void)read_required(from, "length");
    read_amount(from, "length", &size[1]);
    size[1] /= 2;
    return 2;
}

static pb_status write_collision(urdf_robot *robot, urdf_link *link, const xml_element *collision)
{
    TRY(mention_misspellings(robot, collision, "origin geometry"));
    pose frame;
    TRY(read_origin(robot, collision, &frame));
    const xml_element *element = child_or_empty(robot, collision, "geometry")->first_child;
    if (!element)
        return element_warning(robot->report, collision, "it has no geometry, and is left out");
    TRY(element_expect(robot->report, element, GEOMETRY_TAGS));
    const char *type = xml_is(element, "drake:capsule") ? "capsule" : element->tag, *mesh = NULL;
    double size[3] = {0};
    attributes from = attributes_in(robot, element);
    int count = xml_is(element, "mesh") ? 0 : read_size(&from, size);
    TRY(count ? from.status : read_mesh(robot, element, &mesh));
    if (strcmp(type, "capsule") == 0 && size[1] == 0) {
        type = "sphere";
        count = 1;
    }
    for (int i = 0; i < count; i++)
        if (size[i] == 0)
            return element_warning(robot->report, element, "it has no volume, and is left out");

    const char *name = xml_value(collision, "name");
    const branch geom = write_element(robot, &link->body, "geom", collision);
    write_text(robot, geom, "name",
               unique_name(robot, &robot->names.geoms, name && *name ? name : link->name));
    write_text(robot, geom, "type", type);
    write_text(robot, geom, "mesh", mesh);
    if (link->is_drawn) write_text(robot, geom, "group", "3"); // which is hidden
    if (count) write_numbers(robot, geom, "size", count, vec3_load(size));
    write_pose(robot, geom, frame);
    return PB_OK;
}

pb_status write_shapes(urdf_robot *robot, urdf_link *link)
{
    TRY(write_visuals(robot, link, &link->body));
    EACH_TAGGED(collision, link->element, "collision") TRY(write_collision(robot, link, collision));
    return PB_OK;
}
