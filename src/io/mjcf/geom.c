// <geom> and <site>.
#include "src/io/mjcf/reader.h"

void read_geom_draft(const mjcf_reader *reader, attributes *from, geom_draft *draft)
{
    geom_description *geom = &draft->geom;
    draft->type = read_keyword(from, "type", GEOM_TYPE_WORDS, draft->type);
    read_numbers(from, "size", 1, 3, geom->size);
    read_pose(reader, from, &draft->placement);
    read_fromto(from, &draft->placement);
    read_integer(from, "contype", &geom->contype);
    read_integer(from, "conaffinity", &geom->conaffinity);
    read_condim(from, &geom->condim);
    read_integer(from, "priority", &geom->priority);
    read_amounts(from, "friction", 1, 3, geom->friction);
    read_number(from, "margin", &geom->margin);
    read_number(from, "gap", &geom->gap);
    read_amount(from, "solmix", &geom->solmix);
    read_softness(from, "solref", "solimp", &geom->softness);
    read_integer(from, "group", &draft->group);
    if (read_amount(from, "mass", &draft->mass)) draft->has_mass = true;
    read_amount(from, "density", &draft->density);
    read_boolean(from, "shellinertia", &draft->is_shell);
    const char *mesh = read_text(from, "mesh"), *height_field = read_text(from, "hfield");
    if (mesh) draft->mesh = *mesh ? mesh : NULL;
    if (height_field) draft->height_field = *height_field ? height_field : NULL;
    read_amount(from, "fitscale", &draft->fitscale);
    read_number(from, "adhesion", &draft->adhesion);
    read_numbers(from, "surfacevel", 1, 6, draft->surface_velocity);
    draft->is_fluid_ellipsoid =
        read_keyword(from, "fluidshape", "none ellipsoid", draft->is_fluid_ellipsoid);
    double color[4];
    if (read_numbers(from, "rgba", 1, 4, color) == 4) geom->is_unseen = color[3] == 0;
    read_look_draft(reader, from->element, &draft->look);
    pass_over(from, "material user fluidcoef");
}

static int find_asset(attributes *from, const name_table *table, const char *kind, const char *name)
{
    const name_entry *found = name ? names_find(table, name) : NULL;
    if (found) return found->index;
    suggestion nearest = {.given = name};
    if (name) suggest_from_table(&nearest, table);
    if (name) attributes_fail(from, "unknown %s \"%s\"%s", kind, name, nearest.advice);
    attributes_fail(from, "%s is missing", kind);
    return 0;
}

// Finds the mesh or height field that gives the geom its shape.
static void settle_asset(const mjcf_reader *reader, attributes *from, geom_draft *draft,
                         geom_notes *notes)
{
    if (draft->type == GEOM_SDF) {
        notes->unknown_shape = "a distance field";
    } else if (draft->type == GEOM_HFIELD) {
        const int index =
            find_asset(from, &reader->names.height_fields, "hfield", draft->height_field);
        if (from->status != PB_OK) return;
        const double *size = reader->rigid->height_fields[index].size;
        draft->geom.asset = index;
        vec3_store(draft->geom.size, vec3_make(size[0], size[1], size[2] / 4 + size[3] / 2));
    } else {
        const int index = find_asset(from, &reader->names.meshes, "mesh", draft->mesh);
        if (draft->type == SHAPE_PLANE || draft->placement.has_fromto)
            attributes_fail(from, "a mesh goes with neither a plane nor fromto");
        if (from->status != PB_OK) return;
        notes->mesh = (mesh_use){index, draft->type, draft->fitscale, reader->compiler.fits_bounds};
        notes->awaits_mesh = !is_generated_mesh(reader, index);
        if (!notes->awaits_mesh) notes->unknown_shape = "a built-in or plugin mesh";
    }
}

void settle_size(attributes *from, shape_type type, placement *place, double *size)
{
    if (place->has_fromto) {
        if (type == SHAPE_PLANE || type == SHAPE_SPHERE) {
            attributes_fail(from, "fromto needs a capsule, cylinder, box or ellipsoid, not a %s",
                            shape_name(type));
            return;
        }
        size[1] = size[0];
        size[shape_size_count(type) - 1] = settle_fromto(from, place);
    }
    const int count = place->has_fromto ? 1 : shape_size_count(type);
    for (int i = 0; i < count; i++)
        if (size[i] <= 0)
            attributes_fail(from, "the size of this %s must be %d positive number%s",
                            shape_name(type), count, count > 1 ? "s" : "");
}

static bool has_fluid(const rigid_options *options)
{
    return (options->density > 0 || options->viscosity > 0) &&
           (options->flags.spring || options->flags.damper);
}

static pb_status check_contact(mjcf_reader *reader, const xml_element *element, geom_draft *draft,
                               const char *unknown_shape)
{
    const rigid_flags flags = reader->rigid->options.flags;
    TRY(settle_softness(reader, element, "solref", &draft->geom.softness));
    if (!flags.contact || !flags.constraint || !(draft->geom.contype || draft->geom.conaffinity))
        return PB_OK;
    if (unknown_shape)
        return element_unsupported(reader->report, element, "contact with %s", unknown_shape);
    if (draft->adhesion != 0) TRY(element_unsupported(reader->report, element, "adhesion"));
    if (any_nonzero(draft->surface_velocity, 6))
        TRY(element_unsupported(reader->report, element, "surfacevel"));
    return PB_OK;
}

static pb_status weigh(mjcf_reader *reader, const xml_element *element, const geom_draft *draft,
                       const geom_notes *notes, mass_part *part)
{
    const int *groups = reader->compiler.inertia_groups;
    const double amount = draft->has_mass ? draft->mass : draft->density;
    *part = (mass_part){.frame = pose_load(draft->geom.pos, draft->geom.quat)};
    if (amount == 0 || draft->group < groups[0] || draft->group > groups[1] ||
        draft->type == SHAPE_PLANE)
        return PB_OK;
    if (notes->unknown_shape) {
        body_notes *body = &reader->bodies[draft->geom.body];
        const bool is_first = !body->lacks_mesh;
        body->lacks_mesh = true;
        if (body->moves || reader->compiler.total_mass > 0)
            return element_unsupported(reader->report, element, "the mass of %s",
                                       notes->unknown_shape);
        if (!is_first) return PB_OK;
        return element_warning(reader->report, element,
                               "the mass of %s is left out of a body that cannot move",
                               notes->unknown_shape);
    }
    geom_description shaped = draft->geom;
    shaped.type = draft->type == GEOM_HFIELD ? SHAPE_BOX : draft->type;
    if (notes->awaits_mesh) TRY(shape_from_mesh(reader, notes->mesh, false, &shaped));
    const vec3 size = vec3_load(shaped.size);
    const mass_part *mesh =
        shaped.type == SHAPE_MESH ? &reader->meshes[notes->mesh.mesh].body : NULL;
    const double measure = mesh ? mesh->mass : shape_measure(shaped.type, size, draft->is_shell);
    part->frame = pose_load(shaped.pos, shaped.quat);
    part->mass = draft->has_mass ? amount : amount * measure;
    part->moments = mesh ? part->mass / measure * mesh->moments
                         : part->mass * shape_moments(shaped.type, size, draft->is_shell);
    return PB_OK;
}

// A shape that is not simulated keeps its index, as a small sphere that touches nothing.
static void make_placeholder(geom_description *geom)
{
    geom->type = SHAPE_SPHERE;
    geom->is_placeholder = true;
    geom->contype = geom->conaffinity = 0;
    vec3_store(geom->size, vec3_make(0.001, 0, 0));
}

static pb_status settle_geom_look(mjcf_reader *reader, geom_draft *draft, const geom_notes *notes)
{
    look *own = settle_look(reader, &draft->look);
    if (!own) return error_no_memory(reader->report->error);
    draft->geom.look = own;
    if (notes->unknown_shape) own->is_hidden = true;
    if (!notes->awaits_mesh) return PB_OK;
    const mesh_asset *mesh = &reader->meshes[notes->mesh.mesh];
    return give_look_mesh(reader, mesh->element, mesh->path, mesh->draft.scale, own);
}

pb_status read_geom(mjcf_reader *reader, const xml_element *element, surroundings around,
                    mass_part *part)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    geom_draft draft = read_class(reader, &from, around.class_index)->geom;
    read_geom_draft(reader, &from, &draft);
    TRY(attributes_end(&from));
    XML_EACH_CHILD (child, element) TRY(element_expect(reader->report, child, "plugin"));
    geom_notes notes = {.is_visual = !draft.geom.contype && !draft.geom.conaffinity,
                        .material = draft.look.material};
    if (draft.mesh || draft.type >= GEOM_MESH || draft.type == GEOM_HFIELD)
        settle_asset(reader, &from, &draft, &notes);
    else
        settle_size(&from, draft.type, &draft.placement, draft.geom.size);
    if (draft.type == SHAPE_PLANE && reader->bodies[around.body].moves)
        attributes_fail(&from, "a plane belongs to the world, or to a body that cannot move");
    TRY(from.status);

    geom_description *geom = &draft.geom;
    geom->body = around.body;
    pose_store(pose_compose(around.frame, draft.placement.pose), geom->pos, geom->quat);
    TRY(settle_geom_look(reader, &draft, &notes));
    TRY(check_contact(reader, element, &draft, notes.unknown_shape));
    if (draft.is_fluid_ellipsoid && reader->bodies[around.body].moves && has_fluid(&rigid->options))
        TRY(element_unsupported(reader->report, element, "fluidshape=\"ellipsoid\""));
    if (part) TRY(weigh(reader, element, &draft, &notes, part));
    if (notes.awaits_mesh && !notes.is_visual && !reader->is_ghost) {
        TRY(shape_from_mesh(reader, notes.mesh, true, geom));
        notes.awaits_mesh = false;
    }
    if (notes.unknown_shape || notes.awaits_mesh)
        make_placeholder(geom);
    else
        geom->type = draft.type;
    int index = rigid->geom_count;
    TRY(define_entity(reader, &reader->names.geoms, "geom", index, element, &geom->origin));
    APPEND_IN(reader, reader->scratch, reader->geoms, index, notes);
    APPEND(reader, rigid->geoms, rigid->geom_count, *geom);
    return PB_OK;
}

pb_status require_geom_shape(mjcf_reader *reader, int index)
{
    geom_notes *notes = &reader->geoms[index];
    if (!notes->awaits_mesh) return PB_OK;
    notes->awaits_mesh = reader->rigid->geoms[index].is_placeholder = false;
    return shape_from_mesh(reader, notes->mesh, true, &reader->rigid->geoms[index]);
}

void move_geom(geom_description *geom, pose frame)
{
    pose_store(pose_compose(frame, pose_load(geom->pos, geom->quat)), geom->pos, geom->quat);
}

void move_site(site_description *site, pose frame)
{
    pose_store(pose_compose(frame, pose_load(site->pos, site->quat)), site->pos, site->quat);
}

void read_site_draft(const mjcf_reader *reader, attributes *from, site_draft *draft)
{
    draft->type = SHAPE_SPHERE + read_keyword(from, "type", "sphere capsule ellipsoid cylinder box",
                                              (int)draft->type - SHAPE_SPHERE);
    read_numbers(from, "size", 1, 3, draft->size);
    read_pose(reader, from, &draft->placement);
    read_fromto(from, &draft->placement);
    read_look_draft(reader, from->element, &draft->look);
    pass_over(from, "group material rgba user");
}

pb_status read_site(mjcf_reader *reader, const xml_element *element, surroundings around)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    site_draft draft = read_class(reader, &from, around.class_index)->site;
    read_site_draft(reader, &from, &draft);
    settle_size(&from, draft.type, &draft.placement, draft.size);
    TRY(attributes_end_leaf(&from));
    site_description site = {
        .body = around.body, .type = draft.type, .look = settle_look(reader, &draft.look)};
    if (!site.look) return error_no_memory(reader->report->error);
    memcpy(site.size, draft.size, sizeof site.size);
    pose_store(pose_compose(around.frame, draft.placement.pose), site.pos, site.quat);
    TRY(define_entity(reader, &reader->names.sites, "site", rigid->site_count, element,
                      &site.origin));
    APPEND(reader, rigid->sites, rigid->site_count, site);
    return PB_OK;
}
