// <joint> and <freejoint>.
#include "src/io/mjcf/reader.h"

void read_joint_draft(attributes *from, joint_draft *draft)
{
    draft->type = read_keyword(from, "type", "free ball slide hinge", (int)draft->type);
    read_numbers(from, "pos", 3, 3, draft->pos);
    read_numbers(from, "axis", 3, 3, draft->axis);
    read_number(from, "ref", &draft->ref);
    read_number(from, "springref", &draft->springref);
    read_amounts(from, "springdamper", 2, 2, draft->springdamper);
    read_coordinate(from, &draft->coordinate);
    read_boolean(from, "actuatorgravcomp", &draft->actuator_gravcomp);
}

// How the joint goes with those that its body already has.
static pb_status check_company(mjcf_reader *reader, const xml_element *element, int body,
                               joint_type type)
{
    const rigid_description *rigid = reader->rigid;
    if (type == JOINT_FREE && rigid->bodies[body].parent != 0)
        return element_error(reader->report, element,
                             "a free joint belongs in a body that is a child of the world");
    int dofs = joint_dof_count(type);
    for (int i = rigid->joint_count - 1; i >= 0 && rigid->joints[i].body == body; i--) {
        dofs += joint_dof_count(rigid->joints[i].type);
        if (dofs > 6)
            return element_error(reader->report, element,
                                 "it gives its body more than 6 degrees of freedom");
        if (rigid->joints[i].type == JOINT_BALL && type != JOINT_SLIDE)
            return element_error(reader->report, element,
                                 "no hinge or ball may follow a ball joint in one body");
    }
    return PB_OK;
}

static pb_status settle_limits(mjcf_reader *reader, const xml_element *element,
                               const coordinate_draft *coordinate, joint_description *joint)
{
    if (joint->type != JOINT_FREE)
        TRY(settle_limit(reader, element, "range", coordinate->limit, &joint->limited));
    if (joint->limited && joint->type == JOINT_BALL && coordinate->limit.range[0] != 0)
        return element_error(reader->report, element, "the range of a ball joint must start at 0");
    // MuJoCo leaves a range that does not hold in the file's unit.
    const bool is_angle = joint->limited && joint->type != JOINT_SLIDE;
    for (int i = 0; i < 2; i++) {
        joint->range[i] = coordinate->limit.range[i] * (is_angle ? reader->compiler.angle_unit : 1);
        joint->actuator_force_range[i] = coordinate->actuator_force.range[i];
    }
    if (joint_dof_count(joint->type) > 1) return PB_OK;
    return settle_limit(reader, element, "actuatorfrcrange", coordinate->actuator_force,
                        &joint->actuator_force_limited);
}

static joint_description describe(const mjcf_reader *reader, const joint_draft *draft,
                                  surroundings around, vec3 axis)
{
    const coordinate_draft *coordinate = &draft->coordinate;
    const double unit = draft->type == JOINT_HINGE   ? reader->compiler.angle_unit
                        : draft->type == JOINT_SLIDE ? 1
                                                     : 0;
    joint_description joint = {.type = draft->type,
                               .body = around.body,
                               .ref = unit * draft->ref,
                               .springref = unit * draft->springref,
                               .stiffness = coordinate->stiffness[0],
                               .damping = coordinate->damping[0],
                               .armature = coordinate->armature,
                               .frictionloss = coordinate->frictionloss,
                               .margin = coordinate->margin,
                               .actuator_gravcomp = draft->actuator_gravcomp,
                               .springdamper = {draft->springdamper[0], draft->springdamper[1]},
                               .limit = coordinate->limit_softness,
                               .friction = coordinate->friction_softness};
    if (draft->type != JOINT_FREE)
        vec3_store(joint.pos, pose_apply(around.frame, vec3_load(draft->pos)));
    vec3_store(joint.axis, axis);
    return joint;
}

pb_status read_joint(mjcf_reader *reader, const xml_element *element, surroundings around,
                     choice *align)
{
    attributes from = attributes_of(reader, element);
    joint_draft draft = built_in_class.joint;
    if (xml_is(element, "freejoint")) { // it takes nothing from any class
        draft.type = JOINT_FREE;
        *align = read_keyword(&from, "align", CHOICE_WORDS, CHOICE_AUTO);
        pass_over(&from, "name group");
    } else {
        draft = read_class(reader, &from, around.class_index)->joint;
        read_joint_draft(&from, &draft);
    }
    vec3 axis = vec3_unit(2);
    if (joint_dof_count(draft.type) == 1)
        axis = pose_turn(around.frame, unit_or_fail(&from, "axis", vec3_load(draft.axis)));
    if ((draft.springdamper[0] > 0) != (draft.springdamper[1] > 0))
        attributes_fail(&from, "springdamper must be 2 positive numbers");
    TRY(attributes_end_leaf(&from));
    TRY(check_company(reader, element, around.body, draft.type));
    TRY(settle_coordinate(reader, element, &draft.coordinate));

    rigid_description *rigid = reader->rigid;
    joint_description joint = describe(reader, &draft, around, axis);
    TRY(settle_limits(reader, element, &draft.coordinate, &joint));
    TRY(define_entity(reader, &reader->names.joints, "joint", rigid->joint_count, element,
                      &joint.origin));
    for (mjcf_source *source = reader->source; source; source = source->host)
        span_extend(&source->joints, rigid->joint_count);
    APPEND(reader, rigid->joints, rigid->joint_count, joint);
    return PB_OK;
}
