// <actuator>: transmissions and limits. shortcut.c has the kinds of element.
#include "src/io/mjcf/reader.h"

// Finds what it acts on. Returns a description of the transmission if it is not supported.
static const char *read_transmission(const mjcf_reader *reader, attributes *from,
                                     actuator_description *actuator)
{
    enum { ABSENT = LEFT_OUT - 1 };
    const int joint = read_reference(from, "joint", &reader->names.joints, "joint", ABSENT);
    const int in_parent =
        read_reference(from, "jointinparent", &reader->names.joints, "joint", ABSENT);
    const int tendon = read_reference(from, "tendon", &reader->names.tendons, "tendon", ABSENT);
    const int site = read_reference(from, "site", &reader->names.sites, "site", ABSENT);
    const int crank = read_reference(from, "cranksite", &reader->names.sites, "site", ABSENT);
    const int body = read_reference(from, "body", &reader->names.bodies, "body", ABSENT);
    const int reference = read_reference(from, "refsite", &reader->names.sites, "site", ABSENT);
    pass_over(from, "slidersite");
    const int count = (joint != ABSENT) + (in_parent != ABSENT) + (tendon != ABSENT) +
                      (site != ABSENT) + (crank != ABSENT) + (body != ABSENT);
    if (attributes_end(from) == PB_OK && count != 1)
        attributes_fail(from, "it must name one joint, tendon or site to act on, not %d", count);
    if (reference != ABSENT && site == ABSENT) attributes_fail(from, "refsite needs a site");
    if (crank != ABSENT) return "an actuator on a slider-crank";
    if (body != ABSENT) return "an actuator on a body";
    if (tendon == LEFT_OUT) return "an actuator on a tendon that wraps around a geom";

    actuator->transmission = TRANSMISSION_JOINT;
    if (site != ABSENT) {
        actuator->transmission =
            reference == ABSENT ? TRANSMISSION_SITE : TRANSMISSION_RELATIVE_SITE;
        actuator->target = site;
        actuator->reference = reference == ABSENT ? 0 : reference;
    } else if (tendon != ABSENT) {
        actuator->transmission = TRANSMISSION_TENDON;
        actuator->target = tendon;
    } else if (in_parent != ABSENT) {
        if (joint_dof_count(reader->rigid->joints[in_parent].type) > 1)
            actuator->transmission = TRANSMISSION_JOINT_IN_PARENT;
        actuator->target = in_parent;
    } else {
        actuator->target = joint;
    }
    return NULL;
}

static bool is_servo(const actuator_draft *draft)
{
    return draft->gain == GAIN_FIXED && draft->bias == BIAS_AFFINE &&
           draft->actuator.gainprm[0] == -draft->actuator.biasprm[1];
}

// Gives a position servo the range of its joint or tendon, scaled about its middle.
static pb_status inherit_range(mjcf_reader *reader, const xml_element *element,
                               actuator_draft *draft)
{
    const actuator_description *actuator = &draft->actuator;
    if (draft->inheritrange <= 0 || !is_servo(draft)) return PB_OK;
    const rigid_description *rigid = reader->rigid;
    const bool is_joint = actuator->transmission == TRANSMISSION_JOINT;
    if (is_joint ? joint_dof_count(rigid->joints[actuator->target].type) > 1
                 : actuator->transmission != TRANSMISSION_TENDON)
        return element_error(reader->report, element,
                             "inheritrange needs a hinge, slide or tendon");
    const double *range =
        is_joint ? rigid->joints[actuator->target].range : rigid->tendons[actuator->target].range;
    if (range[0] == range[1])
        return element_error(reader->report, element, "inheritrange needs a %s with a range",
                             is_joint ? "joint" : "tendon");
    const double middle = (range[0] + range[1]) / 2;
    const double reach = draft->inheritrange * (range[1] - range[0]) / 2;
    limit_draft *limit = draft->dynamics == DYNAMICS_INTEGRATOR ? &draft->act : &draft->ctrl;
    limit->range[0] = middle - reach;
    limit->range[1] = middle + reach;
    return PB_OK;
}

static pb_status settle_limits(mjcf_reader *reader, const xml_element *element,
                               actuator_draft *draft)
{
    actuator_description *actuator = &draft->actuator;
    TRY(inherit_range(reader, element, draft));
    TRY(settle_limit(reader, element, "ctrlrange", draft->ctrl, &actuator->ctrl_limited));
    TRY(settle_limit(reader, element, "forcerange", draft->force, &actuator->force_limited));
    TRY(settle_limit(reader, element, "actrange", draft->act, &actuator->act_limited));
    memcpy(actuator->ctrlrange, draft->ctrl.range, sizeof actuator->ctrlrange);
    memcpy(actuator->forcerange, draft->force.range, sizeof actuator->forcerange);
    memcpy(actuator->actrange, draft->act.range, sizeof actuator->actrange);
    const int activations = draft->dynamics != DYNAMICS_NONE;
    if (actuator->act_limited && !activations)
        return element_error(reader->report, element, "actrange needs a dyntype");
    if (draft->activation_count >= 0 && draft->activation_count != activations)
        return element_error(reader->report, element, "actdim must be %d for this dyntype",
                             activations);
    return PB_OK;
}

static pb_status leave_out(mjcf_reader *reader, const xml_element *element, const char *what)
{
    reader->lacks_actuator = true;
    return element_unsupported(reader->report, element, "%s", what);
}

static pb_status read_actuator(mjcf_reader *reader, const xml_element *element)
{
    if (word_index(ACTUATOR_TAGS, element->tag, false) < 0)
        return leave_out(reader, element, "this kind of actuator");
    attributes from = attributes_of(reader, element);
    actuator_draft draft = read_class(reader, &from, 0)->actuator;
    actuator_description *actuator = &draft.actuator;
    read_actuator_draft(&from, &draft);
    const char *unsupported = read_transmission(reader, &from, actuator);
    TRY(attributes_end_leaf(&from));
    if (draft.dynamics > DYNAMICS_FILTER_EXACT) unsupported = "an actuator with this dyntype";
    if (draft.gain > GAIN_AFFINE) unsupported = "an actuator with this gaintype";
    if (draft.bias > BIAS_AFFINE) unsupported = "an actuator with this biastype";
    if (unsupported) return leave_out(reader, element, unsupported);
    if (draft.armature != 0) TRY(element_unsupported(reader->report, element, "armature"));
    if (draft.delay != 0) TRY(element_unsupported(reader->report, element, "delay"));
    if (any_nonzero(draft.damping, POLYNOMIAL_TERMS))
        TRY(element_unsupported(reader->report, element, "damping"));
    TRY(settle_limits(reader, element, &draft));
    if (is_servo(&draft) && actuator->gainprm[0] < 0 && actuator->biasprm[2] > 0)
        return element_error(reader->report, element,
                             "a damping ratio needs a kp that is not negative");

    rigid_description *rigid = reader->rigid;
    actuator->dynamics = draft.dynamics;
    actuator->affine_gain = draft.gain == GAIN_AFFINE;
    actuator->affine_bias = draft.bias == BIAS_AFFINE;
    actuator->disabled =
        draft.group >= 0 && draft.group < 32 && reader->disabled_groups >> draft.group & 1;
    TRY(define_entity(reader, &reader->names.actuators, "actuator", rigid->actuator_count, element,
                      &actuator->origin));
    for (mjcf_source *source = reader->source; source; source = source->host)
        span_extend(&source->actuators, rigid->actuator_count);
    APPEND(reader, rigid->actuators, rigid->actuator_count, *actuator);
    return PB_OK;
}

pb_status read_actuators(mjcf_reader *reader)
{
    return read_sections(reader, "actuator", ACTUATOR_TAGS " " UNSUPPORTED_ACTUATOR_TAGS,
                         read_actuator);
}
