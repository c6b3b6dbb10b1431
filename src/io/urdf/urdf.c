#include "src/io/urdf/urdf.h"

#include "src/io/urdf/robot.h"

// What xacro would have replaced in the element, or NULL. A mesh may name its package as xacro
// does.
static const char *macro_in(const xml_element *element)
{
    if (strncmp(element->tag, "xacro:", strlen("xacro:")) == 0) return element->tag;
    for (int i = 0; i < element->attribute_count; i++) {
        const char *value = element->attributes[i].value;
        if (strstr(value, "${") || (strstr(value, "$(") && !package_of(value))) return value;
    }
    return NULL;
}

// Looks at the robot's children, and at everything in its links and joints.
static pb_status refuse_xacro(const urdf_robot *robot)
{
    for (const xml_element *at = robot->root->first_child; at;) {
        const char *macro = macro_in(at);
        if (macro)
            return report_error(robot->report, xml_origin(at),
                                "this is a xacro file, not yet URDF (it has \"%.80s\"): expand it "
                                "first, with `xacro FILE > robot.urdf`",
                                macro);
        const bool is_read = at->parent != robot->root || xml_is(at, "link") || xml_is(at, "joint");
        if (at->first_child && is_read) {
            at = at->first_child;
            continue;
        }
        while (!at->next && at->parent != robot->root) at = at->parent;
        at = at->next;
    }
    return PB_OK;
}

static pb_status write_compiler(urdf_robot *robot, branch *scene, const xml_element *given)
{
    attributes from = attributes_in(robot, given);
    const char *assets = read_text(&from, "assetdir"), *meshes = read_text(&from, "meshdir");
    robot->compiler.mesh_folder = meshes ? meshes : assets;
    read_boolean(&from, "balanceinertia", &robot->compiler.balances_inertia);
    robot->compiler.weighs_all_shapes =
        read_keyword(&from, "inertiafromgeom", "false true auto", 0) == 1;
    read_amount(&from, "boundmass", &robot->compiler.least_mass);
    read_amount(&from, "boundinertia", &robot->compiler.least_inertia);
    static const char *const kept[] = {"balanceinertia", "boundmass", "boundinertia",
                                       "settotalmass", "fusestatic"};
    const branch compiler = write_element(robot, scene, "compiler", given);
    write_text(robot, compiler, "angle", "radian");
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        write_text(robot, compiler, kept[i], xml_value(given, kept[i]));
    return from.status;
}

// As in MuJoCo, only the compiler and the options of a <mujoco> element count.
static pb_status write_extension(urdf_robot *robot, branch *scene)
{
    const xml_element *extension = child_or_empty(robot, robot->root, "mujoco");
    TRY(write_compiler(robot, scene, child_or_empty(robot, extension, "compiler")));
    XML_EACH_CHILD (section, extension) {
        if (xml_is(section, "option")) {
            xml_element *option = write_element(robot, scene, "option", section).element;
            if (!option) break;
            option->attributes = section->attributes;
            option->attribute_count = section->attribute_count;
            option->first_child = section->first_child;
        } else if (word_index("compiler size visual statistic", section->tag, false) < 0) {
            TRY(element_warning(robot->report, section,
                                "it is passed over: put it in a scene that includes this file"));
        }
    }
    return PB_OK;
}

static bool is_world(const urdf_link *link)
{
    return !link->parent && strcmp(link->name, "world") == 0;
}

static void find_static_links(urdf_robot *robot)
{
    for (int i = 0; i < robot->link_count; i++) {
        urdf_link *link = robot->order[i];
        link->moves = link->joint.type != URDF_FIXED || (link->parent && link->parent->moves);
        link->in_world =
            pose_compose(link->parent ? link->parent->in_world : POSE_IDENTITY, link->joint.origin);
    }
}

static bool floats_in_world(const urdf_link *link)
{
    return link->joint.type == URDF_FLOATING && !(link->parent && link->parent->moves);
}

// Frees the root, or what is fixed to a root named "world", unless the file frees its own base.
static void free_base(urdf_robot *robot)
{
    for (int i = 0; i < robot->link_count; i++)
        if (floats_in_world(&robot->links[i])) return;
    urdf_link *root = robot->order[0];
    for (urdf_link *base = is_world(root) ? root->first_child : root; base;
         base = base->next_sibling)
        if (base->joint.type == URDF_FIXED) base->joint.type = URDF_FLOATING;
    root->joint.name = unique_name(robot, &robot->names.joints, root->name);
    find_static_links(robot);
}

// A root named "world" is the world itself, unless it has shapes.
static pb_status write_body(urdf_robot *robot, urdf_link *link)
{
    if (is_world(link) && !first_tagged(link->element, "collision"))
        return write_visuals(robot, link, &robot->world);
    const bool is_in_world = !link->parent || !link->parent->body.element || floats_in_world(link);
    link->body = write_element(robot, is_in_world ? &robot->world : &link->parent->body, "body",
                               link->element);
    if (link->body.element && link->body.element->depth >= XML_DEPTH_LIMIT)
        return element_error(robot->report, link->element, "links are nested more than %d deep",
                             XML_DEPTH_LIMIT - 2); // the root and the world are around them
    const bool is_taken = strcmp(link->name, "world") == 0;
    write_text(robot, link->body, "name",
               is_taken ? unique_name(robot, &robot->names.links, link->name) : link->name);
    write_pose(robot, link->body,
               floats_in_world(link) ? link->in_world : start_pose(&link->joint));
    if (is_in_world) write_text(robot, link->body, "excludeoverlaps", "true");
    write_joint(robot, link, is_in_world);
    write_mass(robot, link);
    return write_shapes(robot, link);
}

static pb_status translate(urdf_robot *robot, branch *document)
{
    const xml_element *root = robot->root;
    TRY(refuse_xacro(robot));
    branch scene = write_element(robot, document, "mujoco", root);
    write_text(robot, scene, "model", xml_value(root, "name"));
    TRY(write_extension(robot, &scene));
    TRY(read_tree(robot));
    read_materials(robot);
    find_static_links(robot);
    if (robot->options.floating) free_base(robot);
    TRY(settle_starts(robot));
    TRY(settle_masses(robot));
    robot->assets = write_element(robot, &scene, "asset", root);
    robot->world = write_element(robot, &scene, "worldbody", root);
    robot->equalities = write_element(robot, &scene, "equality", root);
    robot->actuators = write_element(robot, &scene, "actuator", root);
    // Depth first, so that the motors have the order of their joints.
    for (urdf_link *link = robot->order[0]; link && !robot->memory->failed;) {
        TRY(write_body(robot, link));
        urdf_link *next = link->first_child;
        for (; !next && link; link = link->parent) next = link->next_sibling;
        link = next;
    }
    return PB_OK;
}

pb_status urdf_translate(arena *memory, load_report *report, urdf_options options,
                         xml_element **root)
{
    urdf_robot robot = {.memory = memory,
                        .report = report,
                        .c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
                        .options = options,
                        .root = *root};
    if (!robot.c_locale) return error_no_memory(report->error);
    branch document = {.end = root};
    const pb_status status = translate(&robot, &document);
    freelocale(robot.c_locale);
    return memory->failed ? error_no_memory(report->error) : status;
}
