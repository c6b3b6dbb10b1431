// <tendon>.
#include "src/io/mjcf/reader.h"

void read_tendon_draft(attributes *from, tendon_draft *draft)
{
    read_coordinate(from, &draft->coordinate);
    double *lengths = draft->springlength;
    if (read_numbers(from, "springlength", 1, 2, lengths) == 1) lengths[1] = lengths[0];
    if (lengths[0] > lengths[1])
        attributes_fail(from, "springlength must go from a lower to a higher value");
    pass_over(from, "material rgba width");
}

static pb_status read_term(mjcf_reader *reader, const xml_element *element, bool is_fixed)
{
    rigid_description *rigid = reader->rigid;
    TRY(element_expect(reader->report, element, is_fixed ? "joint" : "site pulley geom"));
    attributes from = attributes_of(reader, element);
    tendon_term term = {.type = is_fixed                  ? TERM_JOINT
                                : xml_is(element, "site") ? TERM_SITE
                                                          : TERM_PULLEY};
    if (term.type == TERM_JOINT) {
        term.object = read_reference(&from, "joint", &reader->names.joints, "joint", 0);
        read_number(&from, "coef", &term.coefficient);
        require(&from, "joint coef");
    } else if (term.type == TERM_SITE) {
        term.object = read_reference(&from, "site", &reader->names.sites, "site", 0);
        require(&from, "site");
    } else {
        if (read_amount(&from, "divisor", &term.coefficient) && term.coefficient == 0)
            attributes_fail(&from, "divisor must be positive");
        require(&from, "divisor");
    }
    TRY(attributes_end_leaf(&from));
    APPEND(reader, rigid->terms, rigid->term_count, term);
    return PB_OK;
}

// Each branch runs through two sites or more, but the first may be empty.
static pb_status check_path(mjcf_reader *reader, const xml_element *element,
                            const tendon_term *terms, int count)
{
    int sites = 0;
    for (int i = 0; i <= count; i++) {
        if (i < count && terms[i].type == TERM_SITE) {
            if (sites++ > 0 && terms[i].object == terms[i - 1].object)
                return element_error(reader->report, element, "site \"%s\" follows itself",
                                     reader->rigid->sites[terms[i].object].origin.name);
            continue;
        }
        if (i > 0 && sites < 2)
            return element_error(reader->report, element, "each branch needs two sites or more");
        sites = 0;
    }
    return PB_OK;
}

static pb_status read_terms(mjcf_reader *reader, const xml_element *element,
                            tendon_description *tendon)
{
    const rigid_description *rigid = reader->rigid;
    const bool is_fixed = xml_is(element, "fixed");
    if (!element->first_child)
        return element_error(reader->report, element, "it has no %s", is_fixed ? "joint" : "site");
    tendon->first_term = rigid->term_count;
    XML_EACH_CHILD (term, element) TRY(read_term(reader, term, is_fixed));
    tendon->term_count = rigid->term_count - tendon->first_term;
    if (is_fixed) return PB_OK;
    return check_path(reader, element, rigid->terms + tendon->first_term, tendon->term_count);
}

static pb_status add_tendon(mjcf_reader *reader, const xml_element *element, tendon_draft *draft,
                            bool is_limited)
{
    rigid_description *rigid = reader->rigid;
    coordinate_draft *coordinate = &draft->coordinate;
    TRY(settle_coordinate(reader, element, coordinate));
    if (coordinate->armature != 0) TRY(element_unsupported(reader->report, element, "armature"));
    bool is_force_limited;
    TRY(settle_limit(reader, element, "actuatorfrcrange", coordinate->actuator_force,
                     &is_force_limited));
    if (is_force_limited) TRY(element_unsupported(reader->report, element, "actuatorfrcrange"));

    const double *lengths = draft->springlength;
    tendon_description tendon = {.limited = is_limited,
                                 .range = {coordinate->limit.range[0], coordinate->limit.range[1]},
                                 .margin = coordinate->margin,
                                 .stiffness = coordinate->stiffness[0],
                                 .damping = coordinate->damping[0],
                                 .frictionloss = coordinate->frictionloss,
                                 .has_springlength = lengths[0] != -1 || lengths[1] != -1,
                                 .springlength = {lengths[0], lengths[1]},
                                 .limit = coordinate->limit_softness,
                                 .friction = coordinate->friction_softness};
    TRY(read_terms(reader, element, &tendon));
    TRY(define_entity(reader, &reader->names.tendons, "tendon", rigid->tendon_count, element,
                      &tendon.origin));
    APPEND(reader, rigid->tendons, rigid->tendon_count, tendon);
    return PB_OK;
}

static pb_status leave_out_wrapping(mjcf_reader *reader, const xml_element *element)
{
    origin unused;
    TRY(define_entity(reader, &reader->names.tendons, "tendon", LEFT_OUT, element, &unused));
    return element_unsupported(reader->report, element, "a tendon that wraps around a geom");
}

static pb_status read_tendon(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    tendon_draft draft = read_class(reader, &from, 0)->tendon;
    read_tendon_draft(&from, &draft);
    TRY(attributes_end(&from));
    bool is_limited;
    TRY(settle_limit(reader, element, "range", draft.coordinate.limit, &is_limited));
    XML_EACH_CHILD (term, element)
        if (xml_is(element, "spatial") && xml_is(term, "geom"))
            return leave_out_wrapping(reader, element);
    return add_tendon(reader, element, &draft, is_limited);
}

pb_status read_tendons(mjcf_reader *reader)
{
    return read_sections(reader, "tendon", "fixed spatial", read_tendon);
}
