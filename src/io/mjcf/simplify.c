// <compiler fusestatic> and <compiler discardvisual>: fewer bodies and geoms, renumbered.
#include "src/io/mjcf/reader.h"

// What becomes of a body.
typedef struct {
    bool is_kept;
    int host;     // its new index, or that of the body that it becomes a part of
    pose in_host; // its frame in that body's
} fate;

static void keep_named(const mjcf_reader *reader, const xml_element *element, fate *fates)
{
    for (int i = 0; i < element->attribute_count; i++) {
        const xml_attribute attribute = element->attributes[i];
        const name_entry *body = names_find(&reader->names.bodies, attribute.value);
        if (body && word_index("body body1 body2 subtree1 subtree2 objname refname", attribute.name,
                               false) >= 0)
            fates[body->index].is_kept = true;
    }
    const char *measured = xml_value(element, "site");
    const name_entry *site = measured ? names_find(&reader->names.sites, measured) : NULL;
    if (site && (xml_is(element, "force") || xml_is(element, "torque")))
        fates[reader->rigid->sites[site->index].body].is_kept = true;
    XML_EACH_CHILD (child, element) keep_named(reader, child, fates);
}

// A body stays if it has a joint or is mocap, if something names it, or if a sensor measures its
// load.
static void choose_kept(const mjcf_reader *reader, fate *fates)
{
    for (int i = 0; i < reader->rigid->body_count; i++)
        fates[i].is_kept = i == 0 || reader->rigid->bodies[i].is_mocap;
    for (int i = 0; i < reader->rigid->joint_count; i++)
        fates[reader->rigid->joints[i].body].is_kept = true;
    for (int i = 0; i < reader->scene->hybrid.count; i++)
        fates[reader->scene->hybrid.items[i].root].is_kept = true;
    for (int i = 0; i < reader->scene->attachments.count; i++)
        fates[reader->scene->attachments.items[i].body].is_kept = true;
    XML_EACH_CHILD (section, reader->root)
        if (word_index("contact equality sensor actuator thermal", section->tag, false) >= 0)
            XML_EACH_CHILD (element, section) keep_named(reader, element, fates);
}

static mass_part mass_of(const body_description *body, pose frame)
{
    return (mass_part){body->mass, vec3_load(body->inertia),
                       pose_compose(frame, pose_load(body->ipos, body->iquat))};
}

static void absorb(body_description *host, const body_description *body, pose in_host)
{
    const mass_part parts[] = {mass_of(host, POSE_IDENTITY), mass_of(body, in_host)};
    const mass_part whole = mass_combine(parts, 2);
    host->mass = whole.mass;
    vec3_store(host->inertia, whole.moments);
    pose_store(whole.frame, host->ipos, host->iquat);
}

static pb_status merge_bodies(mjcf_reader *reader, fate *fates)
{
    rigid_description *rigid = reader->rigid;
    int count = 1;
    fates[0].in_host = POSE_IDENTITY;
    for (int i = 1; i < rigid->body_count; i++) {
        body_description body = rigid->bodies[i];
        const fate parent = fates[body.parent];
        const pose place = pose_compose(parent.in_host, pose_load(body.pos, body.quat));
        if (!fates[i].is_kept) {
            fates[i] = (fate){false, parent.host, place};
            if (parent.host > 0 && body.mass >= TINY)
                absorb(&rigid->bodies[parent.host], &body, place);
            continue;
        }
        fates[i] = (fate){true, count, POSE_IDENTITY};
        body.parent = parent.host;
        pose_store(place, body.pos, body.quat);
        TRY(renumber_entity(reader, &reader->names.bodies, "body", count, &body.origin));
        rigid->bodies[count++] = body;
    }
    rigid->body_count = count;
    return PB_OK;
}

static void move_to_hosts(geom_description *geoms, int count, const fate *fates)
{
    for (int i = 0; i < count; i++) {
        move_geom(&geoms[i], fates[geoms[i].body].in_host);
        geoms[i].body = fates[geoms[i].body].host;
    }
}

static void rebind_skins(const scene_description *scene, const fate *fates)
{
    for (int i = 0; i < scene->hybrid.count; i++) {
        hybrid_body_description *own = &scene->hybrid.items[i];
        own->root = fates[own->root].host;
        for (size_t p = 0; p < (size_t)scene->mpm.bodies[own->skin].particles.count; p++) {
            const fate *bone = &fates[own->bones[p]];
            double *anchor = own->anchors + 3 * p;
            vec3_store(anchor, pose_apply(bone->in_host, vec3_load(anchor)));
            own->bones[p] = bone->host;
        }
    }
}

static pb_status fuse_static_bodies(mjcf_reader *reader)
{
    rigid_description *rigid = reader->rigid;
    fate *fates = ARENA_ZEROED(reader->scratch, fate, rigid->body_count);
    if (!fates) return error_no_memory(reader->report->error);
    choose_kept(reader, fates);
    TRY(merge_bodies(reader, fates));
    for (int i = 0; i < rigid->joint_count; i++)
        rigid->joints[i].body = fates[rigid->joints[i].body].host;
    for (int i = 0; i < reader->scene->attachments.count; i++) {
        int *body = &reader->scene->attachments.items[i].body;
        *body = fates[*body].host;
    }
    for (int i = 0; i < rigid->exclude_count; i++)
        for (int side = 0; side < 2; side++)
            rigid->excludes[i].bodies[side] = fates[rigid->excludes[i].bodies[side]].host;
    for (int i = 0; i < rigid->equality_count; i++) {
        equality_description *equality = &rigid->equalities[i];
        if (equality->type > EQUALITY_WELD || equality->is_between_sites) continue;
        for (int side = 0; side < 2; side++)
            equality->objects[side] = fates[equality->objects[side]].host;
    }
    rebind_skins(reader->scene, fates);
    move_to_hosts(rigid->geoms, rigid->geom_count, fates);
    move_to_hosts(rigid->visuals, rigid->visual_count, fates);
    for (int i = 0; i < rigid->site_count; i++) {
        move_site(&rigid->sites[i], fates[rigid->sites[i].body].in_host);
        rigid->sites[i].body = fates[rigid->sites[i].body].host;
    }
    return PB_OK;
}

// Replaces each item's body by its new index in the order of bodies, which keeps the order within
// each. LEFT_OUT stays. Gives the number of items that are left.
static pb_status rank_by_body(mjcf_reader *reader, int *items, int *count)
{
    int *starts = ARENA_ZEROED(reader->scratch, int, reader->rigid->body_count + 1);
    if (!starts) return error_no_memory(reader->report->error);
    for (int i = 0; i < *count; i++)
        if (items[i] != LEFT_OUT) starts[items[i] + 1]++;
    for (int body = 0; body < reader->rigid->body_count; body++) starts[body + 1] += starts[body];
    for (int i = 0; i < *count; i++)
        if (items[i] != LEFT_OUT) items[i] = starts[items[i]]++;
    *count = starts[reader->rigid->body_count];
    return PB_OK;
}

// Geoms that are discarded have given their bodies mass by now, and are still drawn.
static pb_status reorder_geoms(mjcf_reader *reader)
{
    rigid_description *rigid = reader->rigid;
    const int count = rigid->geom_count;
    int *places = ARENA_ARRAY(reader->scratch, int, count);
    const geom_description *old =
        arena_copy(reader->scratch, rigid->geoms, (size_t)count * sizeof *old);
    if (!places || !old) return error_no_memory(reader->report->error);
    for (int i = 0; i < count; i++)
        places[i] =
            reader->compiler.discard_visual && reader->geoms[i].is_visual ? LEFT_OUT : old[i].body;
    TRY(rank_by_body(reader, places, &rigid->geom_count));
    for (int i = 0; i < count; i++) {
        if (places[i] == LEFT_OUT) {
            APPEND(reader, rigid->visuals, rigid->visual_count, old[i]);
            continue;
        }
        rigid->geoms[places[i]] = old[i];
        TRY(renumber_entity(reader, &reader->names.geoms, "geom", places[i],
                            &rigid->geoms[places[i]].origin));
    }
    for (int i = 0; i < rigid->pair_count; i++)
        for (int side = 0; side < 2; side++)
            rigid->pairs[i].geoms[side] = places[rigid->pairs[i].geoms[side]];
    return PB_OK;
}

static void renumber_site_references(rigid_description *rigid, const int *places)
{
    for (int i = 0; i < rigid->term_count; i++)
        if (rigid->terms[i].type == TERM_SITE)
            rigid->terms[i].object = places[rigid->terms[i].object];
    for (int i = 0; i < rigid->actuator_count; i++) {
        actuator_description *actuator = &rigid->actuators[i];
        if (actuator->transmission >= TRANSMISSION_SITE)
            actuator->target = places[actuator->target];
        if (actuator->transmission == TRANSMISSION_RELATIVE_SITE)
            actuator->reference = places[actuator->reference];
    }
    for (int i = 0; i < rigid->equality_count; i++)
        for (int side = 0; side < 2 && rigid->equalities[i].is_between_sites; side++)
            rigid->equalities[i].objects[side] = places[rigid->equalities[i].objects[side]];
}

static pb_status reorder_sites(mjcf_reader *reader)
{
    rigid_description *rigid = reader->rigid;
    int count = rigid->site_count;
    int *places = ARENA_ARRAY(reader->scratch, int, count);
    const site_description *old =
        arena_copy(reader->scratch, rigid->sites, (size_t)count * sizeof *old);
    if (!places || !old) return error_no_memory(reader->report->error);
    for (int i = 0; i < count; i++) places[i] = old[i].body;
    TRY(rank_by_body(reader, places, &count));
    for (int i = 0; i < rigid->site_count; i++) {
        rigid->sites[places[i]] = old[i];
        TRY(renumber_entity(reader, &reader->names.sites, "site", places[i],
                            &rigid->sites[places[i]].origin));
    }
    renumber_site_references(rigid, places);
    return PB_OK;
}

pb_status simplify(mjcf_reader *reader)
{
    const compiler_settings *settings = &reader->compiler;
    if (settings->fuse_static) {
        TRY(fuse_static_bodies(reader));
        TRY(reorder_sites(reader));
    }
    return settings->fuse_static || settings->discard_visual ? reorder_geoms(reader) : PB_OK;
}
