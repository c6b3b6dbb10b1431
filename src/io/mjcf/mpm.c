// <mpm>, and the skin of a <hybrid>: bodies of material points.
#include "src/io/mjcf/hybrid.h"
#include "src/mpm/properties.h"

_Static_assert((int)PROPERTY_COUNT + MOST_OWN_PARAMETERS <= (int)MOST_PARTICLE_PROPERTIES,
               "a draft holds all properties");

static const particle_rules rules = {{"material", MATERIAL_WORDS, mpm_properties, PROPERTY_COUNT},
                                     .positive = 1U << PROPERTY_VOLUME | 1U << PROPERTY_DENSITY |
                                                 1U << PROPERTY_YOUNG | 1U << PROPERTY_BULK,
                                     .density = PROPERTY_DENSITY,
                                     .volume = PROPERTY_VOLUME,
                                     .muscles = 1U << MATERIAL_MUSCLE,
                                     .child_tags = "pin group",
                                     .particle_bytes = 1200,
                                     .has_grid = true};

// ---- Pins, which hold only particles that are there from the start

static pb_status pin_by_number(const body_draft *draft, attributes *from, bool *is_pinned)
{
    const int count = draft->body.count - draft->emitted_count;
    double *numbers;
    const int given = read_many_numbers(from, draft->reader->scratch, "particles", &numbers);
    require(from, "particles");
    TRY(attributes_end_leaf(from));
    for (int i = 0; i < given; i++) {
        if (numbers[i] < 0 || numbers[i] >= count || numbers[i] != floor(numbers[i]))
            return element_error(from->report, from->element,
                                 "there is no particle %.10g: the body starts with %d, which count "
                                 "from 0",
                                 numbers[i], count);
        is_pinned[(int)numbers[i]] = true;
    }
    return PB_OK;
}

static pb_status pin_by_shape(const body_draft *draft, attributes *from, bool *is_pinned)
{
    region_part part;
    read_shape(draft->reader, from, draft->frame, &part);
    TRY(attributes_end_leaf(from));
    bool holds_any = false;
    for (int p = 0; p < draft->body.count - draft->emitted_count; p++)
        if (region_part_holds(&part, vec3_load(draft->particles[p].position)))
            is_pinned[p] = holds_any = true;
    if (holds_any) return PB_OK;
    return element_error(from->report, from->element,
                         "it holds no particle: move it onto the body, and let it reach at least "
                         "one spacing (%.3g m) into it",
                         draft->how.spacing);
}

static pb_status read_pins(const body_draft *draft, mpm_body_description *body)
{
    mjcf_reader *reader = draft->reader;
    bool *is_pinned = ARENA_ZEROED(reader->scratch, bool, draft->body.count);
    if (!is_pinned) return error_no_memory(reader->report->error);
    XML_EACH_CHILD (element, draft->element) {
        if (!xml_is(element, "pin")) continue;
        attributes from = attributes_of(reader, element);
        TRY(xml_value(element, "particles") ? pin_by_number(draft, &from, is_pinned)
                                            : pin_by_shape(draft, &from, is_pinned));
    }
    int *pinned = NULL;
    for (int p = 0; p < draft->body.count; p++)
        if (is_pinned[p]) APPEND(reader, pinned, body->pinned_count, p);
    body->pinned = pinned;
    return PB_OK;
}

// ---- Bodies

// Particles feel each other only through the nodes that they share.
static pb_status mention_coarse_spacing(const body_draft *draft)
{
    const double cell = draft->reader->scene->mpm.grid.cell;
    if (draft->how.spacing <= (1 + 1e-9) * cell || !(draft->has_solid || draft->emitted_count))
        return PB_OK;
    return element_warning(draft->reader->report, draft->element,
                           "its spacing of %.3g m leaves less than one particle in a cell, so it "
                           "will fall apart: give at most %.3g, or the <domain> a larger cell",
                           draft->how.spacing, USUAL_SPACING * cell);
}

// The neo-Hookean solid's, with the law's name in its place and the law's properties at the end.
static pb_status adopt_law(body_draft *draft)
{
    arena *scratch = draft->reader->scratch;
    const law_description *law = draft->law;
    particle_rules *own = arena_copy(scratch, &rules, sizeof rules);
    property_info *all = ARENA_ARRAY(scratch, property_info, MOST_PARTICLE_PROPERTIES);
    const char *words = MATERIAL_WORDS, *place = strstr(words, "neohookean");
    words = arena_format(scratch, "%.*s%s%s", (int)(place - words), words, law->material->name,
                         strchr(place, ' '));
    if (!own || !all || !words) return error_no_memory(draft->reader->report->error);
    memcpy(all, mpm_properties, sizeof mpm_properties);
    for (int p = 0; p < law->property_count; p++) all[PROPERTY_COUNT + p] = law->properties[p].info;
    own->table = (material_table){"material", words, all, PROPERTY_COUNT + law->property_count};
    own->as_written = ~0U << PROPERTY_COUNT;
    draft->rules = own;
    draft->material = MATERIAL_NEOHOOKEAN;
    return PB_OK;
}

static pb_status open_body(body_draft *draft, int index)
{
    attributes from = attributes_of(draft->reader, draft->element);
    draft->material = read_body_material(&from, &draft->reader->extensions, MATERIAL_WORDS,
                                         MATERIAL_COROTATED, &draft->law);
    if (draft->law) TRY(adopt_law(draft));
    const bool is_grainy = draft->material == MATERIAL_SAND || draft->material == MATERIAL_SNOW;
    draft->how = (sampling){.method = is_grainy ? SAMPLING_RANDOM : SAMPLING_RELAXED,
                            .spacing = USUAL_SPACING * draft->reader->scene->mpm.grid.cell};
    if (xml_is(draft->element, "hybrid")) TRY(open_skin(draft, &from));
    return open_particle_body(draft, &from, index);
}

static pb_status fill_body(body_draft *draft)
{
    TRY(fill_particle_body(draft));
    mpm_body_description body = {.particles = draft->body,
                                 .material = draft->material,
                                 .law = draft->law,
                                 .groups = draft->members,
                                 .group_names = draft->groups.names,
                                 .activations = draft->groups.activations,
                                 .group_count = draft->groups.count};
    memcpy(body.properties, draft->properties, sizeof body.properties);
    for (int p = 0; draft->law && p < draft->law->property_count; p++) {
        const property_values given = draft->properties[PROPERTY_COUNT + p];
        draft->law->properties[p].values = given.values;
        draft->law->properties[p].is_each = given.is_per_particle;
    }
    TRY(read_pins(draft, &body));
    TRY(mention_coarse_spacing(draft));
    mpm_description *mpm = &draft->reader->scene->mpm;
    APPEND(draft->reader, mpm->bodies, mpm->body_count, body);
    return PB_OK;
}

pb_status read_mpm(mjcf_reader *reader)
{
    body_draft *drafts = NULL;
    int count = 0;
    XML_EACH_CHILD (element, reader->root) {
        if (!is_gridded(element)) continue;
        body_draft draft = {reader, element, .rules = &rules};
        TRY(open_body(&draft, count));
        APPEND_IN(reader, reader->scratch, drafts, count, draft);
    }
    TRY(check_particle_count(drafts, count));
    for (int b = 0; b < count; b++) {
        TRY(fill_body(&drafts[b]));
        for (int a = 0; a < b; a++) TRY(mention_overlap(&drafts[b], &drafts[a]));
    }
    return PB_OK;
}
