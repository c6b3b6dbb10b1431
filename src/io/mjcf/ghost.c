// <ghost>: the bodies of another file, or its own, read as a scene apart.
#include "src/io/mjcf/instruments.h"

// Appends a shallow copy of an element to a list of children.
static xml_element *append_copy(arena *memory, const xml_element *element, xml_element *parent,
                                xml_element ***link)
{
    xml_element *copy = arena_copy(memory, element, sizeof *copy);
    if (!copy) return NULL;
    copy->parent = parent;
    copy->next = NULL;
    **link = copy;
    *link = &copy->next;
    return copy;
}

// A scene with the host's settings, defaults and assets, and the ghost's children for its world.
static pb_status wrap_children(mjcf_reader *reader, const xml_element *element, xml_element **root)
{
    arena *memory = reader->scratch;
    *root = arena_copy(memory, reader->root, sizeof **root);
    if (!*root) return error_no_memory(reader->report->error);
    xml_element **link = &(*root)->first_child;
    XML_EACH_CHILD (section, reader->root)
        if (!section->source && word_index("compiler default asset", section->tag, false) >= 0)
            (void)append_copy(memory, section, *root, &link);
    xml_element *world = append_copy(memory, element, *root, &link);
    if (!world || memory->failed) return error_no_memory(reader->report->error);
    world->tag = "worldbody";
    world->attribute_count = 0;
    return PB_OK;
}

// Moves all that the world holds, as a <frame> around it would.
static void place_tree(rigid_description *tree, pose frame)
{
    for (int b = 1; b < tree->body_count; b++) {
        body_description *body = &tree->bodies[b];
        body->is_mocap = false;
        if (body->parent == 0)
            pose_store(pose_compose(frame, pose_load(body->pos, body->quat)), body->pos,
                       body->quat);
    }
    for (int g = 0; g < tree->geom_count; g++)
        if (tree->geoms[g].body == 0) move_geom(&tree->geoms[g], frame);
    for (int v = 0; v < tree->visual_count; v++)
        if (tree->visuals[v].body == 0) move_geom(&tree->visuals[v], frame);
    for (int s = 0; s < tree->site_count; s++)
        if (tree->sites[s].body == 0) move_site(&tree->sites[s], frame);
}

static pb_status read_ghost(mjcf_reader *reader, const xml_element *element)
{
    if (!xml_is(reader->root, "pullback"))
        return element_error(reader->report, element,
                             "MJCF has no ghosts: make the root <pullback version=\"1\">");
    attributes from = attributes_of(reader, element);
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, &from, &place);
    const char *file = read_text(&from, "file");
    bool floating = false;
    if (file) read_boolean(&from, "floating", &floating);
    pass_over(&from, "name");
    require(&from, file ? "name file" : "name");
    if (!file == !element->first_child) attributes_fail(&from, "give it either a file or bodies");
    TRY(attributes_end(&from));

    ghost_list *list = &reader->scene->ghosts;
    ghost_description ghost;
    TRY(define_prefix(reader, element, list->count, &ghost.origin));
    ghost.is_scanned = is_ghost_scanned(reader, ghost.origin.name);
    xml_element *root;
    TRY(file ? read_named_file(reader, element, file, floating, &root)
             : wrap_children(reader, element, &root));
    scene_description own = {0};
    mjcf_reader inner = {.scratch = reader->scratch,
                         .report = reader->report,
                         .c_locale = reader->c_locale,
                         .package_path = reader->package_path,
                         .root = root,
                         .scene = &own,
                         .rigid = &own.rigid,
                         .is_ghost = true,
                         .is_scanned = ghost.is_scanned};
    TRY(read_mjcf_scene(&inner, &(pb_load_options){0}));
    ghost.tree = own.rigid;
    place_tree(&ghost.tree, place.pose);
    APPEND(reader, list->items, list->count, ghost);
    return PB_OK;
}

pb_status read_ghost_bodies(mjcf_reader *reader)
{
    reader->rigid->options.flags = (rigid_flags){0}; // so no physics is refused
    TRY(read_bodies(reader));
    for (int g = 0; reader->is_scanned && g < reader->rigid->geom_count; g++)
        TRY(require_geom_shape(reader, g));
    TRY(hide_geoms_from_rays(reader));
    TRY(simplify(reader));
    scale_to_total_mass(reader);
    return PB_OK;
}

pb_status read_ghosts(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "ghost") TRY(read_ghost(reader, element));
    return find_scanned_ghosts(reader);
}
