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

static pb_status read_term(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    TRY(element_expect(reader->report, element, "joint"));
    attributes from = attributes_of(reader, element);
    tendon_term term = {.object =
                            read_reference(&from, "joint", &reader->names.joints, "joint", 0)};
    read_number(&from, "coef", &term.coefficient);
    require(&from, "joint coef");
    TRY(attributes_end_leaf(&from));
    const joint_description *joint = &rigid->joints[term.object];
    if (joint_dof_count(joint->type) > 1)
        return element_unsupported(reader->report, element,
                                   "a tendon on the ball or free joint \"%s\"", joint->origin.name);
    APPEND(reader, rigid->terms, rigid->term_count, term);
    return PB_OK;
}

static pb_status add_fixed(mjcf_reader *reader, const xml_element *element, tendon_draft *draft,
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
    tendon_description tendon = {.first_term = rigid->term_count,
                                 .limited = is_limited,
                                 .range = {coordinate->limit.range[0], coordinate->limit.range[1]},
                                 .margin = coordinate->margin,
                                 .stiffness = coordinate->stiffness[0],
                                 .damping = coordinate->damping[0],
                                 .frictionloss = coordinate->frictionloss,
                                 .has_springlength = lengths[0] != -1 || lengths[1] != -1,
                                 .springlength = {lengths[0], lengths[1]},
                                 .limit = coordinate->limit_softness,
                                 .friction = coordinate->friction_softness};
    if (!element->first_child) return element_error(reader->report, element, "it has no joint");
    XML_EACH_CHILD (term, element) TRY(read_term(reader, term));
    tendon.term_count = rigid->term_count - tendon.first_term;
    TRY(define_entity(reader, &reader->names.tendons, "tendon", rigid->tendon_count, element,
                      &tendon.origin));
    APPEND(reader, rigid->tendons, rigid->tendon_count, tendon);
    return PB_OK;
}

// A spatial tendon with no force of its own is only drawn, unless an actuator pulls on it.
static pb_status leave_out_spatial(mjcf_reader *reader, const xml_element *element,
                                   const coordinate_draft *coordinate, bool is_limited)
{
    origin unused;
    TRY(define_entity(reader, &reader->names.tendons, "tendon", LEFT_OUT, element, &unused));
    const bool pulls = is_limited || coordinate->frictionloss > 0 || coordinate->armature > 0 ||
                       any_nonzero(coordinate->stiffness, POLYNOMIAL_TERMS) ||
                       any_nonzero(coordinate->damping, POLYNOMIAL_TERMS);
    return pulls ? element_unsupported(reader->report, element, "a spatial tendon") : PB_OK;
}

static pb_status read_tendon(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    tendon_draft draft = read_class(reader, &from, 0)->tendon;
    read_tendon_draft(&from, &draft);
    TRY(attributes_end(&from));
    bool is_limited;
    TRY(settle_limit(reader, element, "range", draft.coordinate.limit, &is_limited));
    return xml_is(element, "fixed")
               ? add_fixed(reader, element, &draft, is_limited)
               : leave_out_spatial(reader, element, &draft.coordinate, is_limited);
}

pb_status read_tendons(mjcf_reader *reader)
{
    return read_sections(reader, "tendon", "fixed spatial", read_tendon);
}
