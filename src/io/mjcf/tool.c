// <tool>, and <coupling>: how geoms meet deformable matter.
#include "src/io/mjcf/reader.h"

static const double USUAL_FRICTION = 0.5;

static void read_surface_attributes(attributes *from, surface_description *surface)
{
    read_amount(from, "friction", &surface->friction);
    surface->has_softness |= read_amount(from, "softness", &surface->softness);
    if (read_amount(from, "restitution", &surface->restitution) && surface->restitution > 1)
        attributes_fail(from, "restitution is %g, but must be from 0 to 1", surface->restitution);
    read_boolean(from, "cuts", &surface->cuts);
}

static pb_status read_tool_mesh(mjcf_reader *reader, const xml_element *element, mesh_asset *mesh,
                                tool_description *tool, look *own)
{
    TRY(read_mesh_triangles(reader, mesh));
    const triangle_mesh *surface = &mesh->surface;
    solid_mesh *solid = ARENA_ARRAY(reader->report->memory, solid_mesh, 1);
    const solid_mesh_status status =
        solid ? solid_mesh_build(surface->points, surface->point_count, surface->triangles,
                                 surface->triangle_count, reader->report->memory, solid)
              : SOLID_MESH_NO_MEMORY;
    if (status == SOLID_MESH_NO_MEMORY) return error_no_memory(reader->report->error);
    if (status != SOLID_MESH_OK)
        return element_error(
            reader->report, element,
            "its mesh encloses nothing: close the surface, or give it a thickness");
    if (solid->gap_count)
        TRY(element_warning(reader->report, element,
                            "its mesh has %d open edges, and is taken as closed across them",
                            solid->gap_count));
    tool->solid = solid;
    memcpy(tool->size, mesh->draft.scale, sizeof tool->size);
    return give_look_mesh(reader, mesh->element, mesh->path, mesh->draft.scale, own);
}

static shape_type read_tool_type(attributes *from)
{
    const bool has_mesh = xml_value(from->element, "mesh") || xml_value(from->element, "file");
    const int place = read_keyword(from, "type", "plane sphere capsule ellipsoid cylinder box mesh",
                                   (has_mesh ? SHAPE_MESH : SHAPE_SPHERE) - 1);
    const shape_type type = place ? (shape_type)(place + 1) : SHAPE_PLANE;
    if (has_mesh && type != SHAPE_MESH)
        attributes_fail(from, "a %s takes no mesh: leave out the type", shape_name(type));
    return type;
}

static pb_status read_tool(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    tool_description tool = {.type = read_tool_type(&from),
                             .surface = {.is_coupled = true, .friction = USUAL_FRICTION}};
    placement place = {.pose = POSE_IDENTITY};
    mesh_asset mesh = {0};
    read_pose(reader, &from, &place);
    if (tool.type == SHAPE_MESH) {
        if (xml_value(element, "size")) attributes_fail(&from, "a mesh takes scale, not size");
        mesh = choose_mesh(reader, &from);
    } else {
        read_numbers(&from, "size", 1, 3, tool.size);
        read_fromto(&from, &place);
        settle_size(&from, tool.type, &place, tool.size);
    }
    pose_store(place.pose, tool.pos, tool.quat);
    read_numbers(&from, "vel", 3, 3, tool.vel);
    read_numbers(&from, "angvel", 3, 3, tool.angvel);
    read_surface_attributes(&from, &tool.surface);
    pass_over(&from, "name rgba material");
    require(&from, "name");
    TRY(attributes_end_leaf(&from));

    look_draft draft = {0};
    read_look_draft(reader, element, &draft);
    look *own = settle_look(reader, &draft);
    if (!own) return error_no_memory(reader->report->error);
    tool.look = own;
    if (tool.type == SHAPE_MESH) TRY(read_tool_mesh(reader, element, &mesh, &tool, own));
    coupling_description *coupling = &reader->scene->coupling;
    TRY(define_prefix(reader, element, coupling->tool_count, &tool.origin));
    APPEND(reader, coupling->tools, coupling->tool_count, tool);
    return PB_OK;
}

static bool collides(const geom_description *geom)
{
    return geom->contype || geom->conaffinity;
}

static bool hangs_from(const rigid_description *rigid, int body, int top)
{
    while (body > top) body = rigid->bodies[body].parent;
    return body == top;
}

// A geom that collides with no other may still be coupled, if it is named.
static pb_status couple_named_geom(mjcf_reader *reader, const xml_element *element, int g)
{
    const char *unknown = reader->geoms[g].unknown_shape;
    if (unknown) {
        reader->rigid->geoms[g].surface.is_coupled = false;
        return element_unsupported(reader->report, element, "coupling with %s", unknown);
    }
    reader->geoms[g].is_visual = false;
    return require_geom_shape(reader, g);
}

static pb_status read_coupling(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    const int named = read_reference(&from, "geom", &reader->names.geoms, "geom", LEFT_OUT);
    const int top = read_reference(&from, "body", &reader->names.bodies, "body", 0);
    if (xml_value(element, "geom") && xml_value(element, "body"))
        attributes_fail(&from, "give it a geom or a body, not both");
    bool is_enabled = true;
    read_boolean(&from, "enabled", &is_enabled);
    read_surface_attributes(&from, &(surface_description){0});
    TRY(attributes_end_leaf(&from));

    for (int g = 0; g < rigid->geom_count; g++) {
        geom_description *geom = &rigid->geoms[g];
        if (xml_value(element, "geom") ? g != named : !hangs_from(rigid, geom->body, top)) continue;
        from = attributes_of(reader, element);
        read_surface_attributes(&from, &geom->surface);
        if (xml_value(element, "enabled"))
            geom->surface.is_coupled = is_enabled && (g == named || collides(geom));
        if (g != named) continue;
        if (geom->surface.is_coupled) TRY(couple_named_geom(reader, element, g));
        if (!geom->surface.is_coupled && !xml_value(element, "enabled"))
            TRY(element_warning(reader->report, element,
                                "geom '%s' is not coupled, so this does nothing: add "
                                "enabled=\"true\"",
                                geom->origin.name));
    }
    return PB_OK;
}

pb_status read_tools(mjcf_reader *reader)
{
    for (int g = 0; g < reader->rigid->geom_count; g++) {
        geom_description *geom = &reader->rigid->geoms[g];
        geom->surface =
            (surface_description){.is_coupled = collides(geom), .friction = USUAL_FRICTION};
    }
    EACH_SECTION (element, reader, "coupling") TRY(read_coupling(reader, element));
    EACH_SECTION (element, reader, "tool") TRY(read_tool(reader, element));
    return PB_OK;
}
