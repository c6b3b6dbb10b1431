// <contact>: pairs and excludes, and the option that overrides every contact.
#include <stdlib.h>

#include "src/io/mjcf/reader.h"

void read_pair_draft(attributes *from, pair_draft *draft)
{
    pair_description *pair = &draft->pair;
    read_condim(from, &pair->condim);
    read_amounts(from, "friction", 1, 5, pair->friction);
    read_number(from, "margin", &pair->margin);
    read_number(from, "gap", &pair->gap);
    read_softness(from, "solref", "solimp", &pair->softness);
    read_number(from, "adhesion", &draft->adhesion);
    read_numbers(from, "solreffriction", 1, 2, pair->solreffriction);
}

static pb_status read_pair(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    pair_draft draft = read_class(reader, &from, 0)->pair;
    read_pair_draft(&from, &draft);
    const int first = read_reference(&from, "geom1", &reader->names.geoms, "geom", 0);
    const int second = read_reference(&from, "geom2", &reader->names.geoms, "geom", 0);
    require(&from, "geom1 geom2");
    if (first == second) attributes_fail(&from, "geom1 and geom2 are the same geom");
    TRY(attributes_end_leaf(&from));

    pair_description *pair = &draft.pair;
    pair->geoms[0] = first;
    pair->geoms[1] = second;
    reader->geoms[first].is_visual = reader->geoms[second].is_visual = false;
    TRY(define_entity(reader, &reader->names.pairs, "pair", rigid->pair_count, element,
                      &pair->origin));
    TRY(settle_softness(reader, element, "solref", &pair->softness));
    double *friction_solref = pair->solreffriction;
    if (rigid->options.is_elliptic && (friction_solref[0] > 0) != (friction_solref[1] > 0)) {
        friction_solref[0] = friction_solref[1] = 0;
        TRY(element_warning(reader->report, element,
                            "solreffriction has mixed signs, and is replaced by solref"));
    }
    const bool matters = rigid->options.flags.contact && rigid->options.flags.constraint;
    for (int i = 0; i < 2; i++) {
        TRY(require_geom_shape(reader, pair->geoms[i]));
        const char *unknown = reader->geoms[pair->geoms[i]].unknown_shape;
        if (!unknown) continue;
        return matters ? element_unsupported(reader->report, element, "contact with %s", unknown)
                       : PB_OK;
    }
    if (matters && draft.adhesion != 0)
        TRY(element_unsupported(reader->report, element, "adhesion"));
    APPEND(reader, rigid->pairs, rigid->pair_count, *pair);
    return PB_OK;
}

static pb_status read_exclude(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    const int first = read_reference(&from, "body1", &reader->names.bodies, "body", 0);
    const int second = read_reference(&from, "body2", &reader->names.bodies, "body", 0);
    pass_over(&from, "name");
    require(&from, "body1 body2");
    TRY(attributes_end_leaf(&from));
    exclude_description exclude;
    exclude.bodies[first > second] = first;
    exclude.bodies[first <= second] = second;
    TRY(define_entity(reader, &reader->names.excludes, "exclude", rigid->exclude_count, element,
                      &exclude.origin));
    APPEND(reader, rigid->excludes, rigid->exclude_count, exclude);
    return PB_OK;
}

static pb_status read_member(mjcf_reader *reader, const xml_element *element)
{
    return xml_is(element, "pair") ? read_pair(reader, element) : read_exclude(reader, element);
}

typedef struct {
    int keys[3]; // the two bodies, and the place in the file
    pair_description pair;
} ranked_pair;

static int compare_ranks(const void *first, const void *second)
{
    const int *a = ((const ranked_pair *)first)->keys, *b = ((const ranked_pair *)second)->keys;
    const int key = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return a[key] - b[key];
}

// MuJoCo's order of pairs, and within them, is that of their bodies.
pb_status sort_pairs(mjcf_reader *reader)
{
    const rigid_description *rigid = reader->rigid;
    ranked_pair *ranked = ARENA_ARRAY(reader->scratch, ranked_pair, rigid->pair_count);
    if (!ranked) return error_no_memory(reader->report->error);
    for (int i = 0; i < rigid->pair_count; i++) {
        int *geoms = rigid->pairs[i].geoms;
        const int first = geoms[0];
        if (rigid->geoms[first].body > rigid->geoms[geoms[1]].body) {
            geoms[0] = geoms[1];
            geoms[1] = first;
        }
        ranked[i] = (ranked_pair){{rigid->geoms[geoms[0]].body, rigid->geoms[geoms[1]].body, i},
                                  rigid->pairs[i]};
    }
    qsort(ranked, (size_t)rigid->pair_count, sizeof *ranked, compare_ranks);
    for (int i = 0; i < rigid->pair_count; i++) {
        rigid->pairs[i] = ranked[i].pair;
        TRY(renumber_entity(reader, &reader->names.pairs, "pair", i, &rigid->pairs[i].origin));
    }
    return PB_OK;
}

// Gives every geom and pair the values that make each contact have those of <option o_...>.
static pb_status apply_override(mjcf_reader *reader)
{
    contact_override *values = &reader->override;
    const rigid_description *rigid = reader->rigid;
    const double *friction = values->friction;
    TRY(settle_softness(reader, values->enabled_by, "o_solref", &values->softness));
    if (friction[0] != friction[1] || friction[3] != friction[4])
        TRY(element_unsupported(reader->report, values->enabled_by,
                                "an o_friction that differs between the two tangents"));
    for (int i = 0; i < rigid->geom_count; i++) {
        geom_description *geom = &rigid->geoms[i];
        geom->margin = values->margin / 2; // a contact has the sum of two
        geom->softness = values->softness;
        vec3_store(geom->friction, vec3_make(friction[0], friction[2], friction[3]));
    }
    for (int i = 0; i < rigid->pair_count; i++) {
        pair_description *pair = &rigid->pairs[i];
        pair->margin = values->margin;
        pair->softness = values->softness;
        memcpy(pair->solreffriction, values->softness.solref, sizeof pair->solreffriction);
        memcpy(pair->friction, friction, sizeof pair->friction);
    }
    return PB_OK;
}

pb_status read_contacts(mjcf_reader *reader)
{
    TRY(read_sections(reader, "contact", "pair exclude", read_member));
    return reader->override.enabled_by ? apply_override(reader) : PB_OK;
}
