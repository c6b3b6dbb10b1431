// <link> and <joint> as the nodes and edges of one tree.
#include "src/io/urdf/robot.h"

static pb_status define(urdf_robot *robot, name_table *table, const xml_element *element, int index,
                        const char **name)
{
    attributes from = attributes_in(robot, element);
    *name = read_required(&from, "name");
    TRY(from.status);
    const name_entry *earlier = names_find(table, *name);
    if (earlier)
        return element_error(robot->report, element, "the %s at line %d has the same name",
                             element->tag, earlier->element->line);
    const bool is_kept = names_add(table, robot->memory, (name_entry){*name, element, index});
    return is_kept ? PB_OK : error_no_memory(robot->report->error);
}

static pb_status read_links(urdf_robot *robot)
{
    int count = 0;
    EACH_TAGGED(element, robot->root, "link") count++;
    if (!count) return element_error(robot->report, robot->root, "it has no links");
    robot->links = ARENA_ZEROED(robot->memory, urdf_link, count);
    robot->order = ARENA_ARRAY(robot->memory, urdf_link *, count);
    if (!robot->links || !robot->order) return error_no_memory(robot->report->error);
    EACH_TAGGED(element, robot->root, "link")
    {
        urdf_link *link = &robot->links[robot->link_count];
        *link = (urdf_link){.element = element, .joint.origin = POSE_IDENTITY};
        TRY(define(robot, &robot->names.links, element, robot->link_count++, &link->name));
        TRY(mention_misspellings(robot, element, "inertial collision visual"));
    }
    return PB_OK;
}

static pb_status find_link(urdf_robot *robot, const xml_element *joint, const char *tag,
                           urdf_link **link)
{
    attributes from = attributes_in(robot, child_or_empty(robot, joint, tag));
    const char *name = read_required(&from, "link");
    TRY(from.status);
    const name_entry *found = names_find(&robot->names.links, name);
    if (!found) {
        suggestion nearest = {.given = name};
        suggest_from_table(&nearest, &robot->names.links);
        return element_error(robot->report, from.element, "unknown link \"%s\"%s", name,
                             nearest.advice);
    }
    *link = &robot->links[found->index];
    return PB_OK;
}

static pb_status join(urdf_robot *robot, const xml_element *element)
{
    urdf_link *parent, *child;
    TRY(find_link(robot, element, "parent", &parent));
    TRY(find_link(robot, element, "child", &child));
    if (child->parent)
        return element_error(robot->report, element,
                             "it closes a loop: link \"%s\" is already the child of joint \"%s\" "
                             "at line %d (a URDF is a tree; close loops in a scene, by <equality>)",
                             child->name, child->joint.name, child->joint.element->line);
    TRY(define(robot, &robot->names.joints, element, (int)(child - robot->links),
               &child->joint.name));
    TRY(read_urdf_joint(robot, element, &child->joint));
    child->parent = parent;
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = child;
    parent->last_child = child;
    return PB_OK;
}

// Breadth first from the roots. Gives how many links are reached.
static int order_links(urdf_robot *robot)
{
    int count = 0;
    for (int i = 0; i < robot->link_count; i++)
        if (!robot->links[i].parent) robot->order[count++] = &robot->links[i];
    for (int i = 0; i < count; i++)
        for (urdf_link *child = robot->order[i]->first_child; child; child = child->next_sibling)
            robot->order[count++] = child;
    return count;
}

// A link that no root reaches hangs from a loop, and going up from it leads into that.
static pb_status refuse_loop(urdf_robot *robot, int reached_count)
{
    bool *is_reached = ARENA_ZEROED(robot->memory, bool, robot->link_count);
    if (!is_reached) return error_no_memory(robot->report->error);
    for (int i = 0; i < reached_count; i++) is_reached[robot->order[i] - robot->links] = true;
    const urdf_link *first = robot->links;
    while (is_reached[first - robot->links]) first++;
    for (int i = 0; i < robot->link_count; i++) first = first->parent;
    const char *chain = first->name;
    for (const urdf_link *at = first->parent; at != first && chain; at = at->parent) {
        if (strlen(chain) > sizeof(pb_error)) break;
        chain = arena_format(robot->memory, "%s -> %s", at->name, chain);
    }
    if (!chain) return error_no_memory(robot->report->error);
    return element_error(robot->report, first->joint.element,
                         "it closes a loop of links, but a URDF is a tree: %s -> %s", first->name,
                         chain);
}

pb_status read_tree(urdf_robot *robot)
{
    TRY(read_links(robot));
    EACH_TAGGED(element, robot->root, "joint") TRY(join(robot, element));
    const int reached_count = order_links(robot);
    if (reached_count < robot->link_count) return refuse_loop(robot, reached_count);
    if (robot->link_count == 1 || robot->order[1]->parent) return PB_OK;
    return element_error(robot->report, robot->order[1]->element,
                         "the robot has two roots, this and link \"%s\" at line %d: neither is the "
                         "child of a joint",
                         robot->order[0]->name, robot->order[0]->element->line);
}
