// <default>: the tree of classes.
#include "src/io/mjcf/reader.h"

#define SOFTNESS .solref = {0.02, 1}, .solimp = {0.9, 0.95, 0.001, 0.5, 2}
#define COORDINATE                                                       \
    .limit.limited = CHOICE_AUTO, .actuator_force.limited = CHOICE_AUTO, \
    .limit_softness = {SOFTNESS}, .friction_softness = {SOFTNESS}

const default_class built_in_class = {
    .joint = {.type = JOINT_HINGE, .axis = {0, 0, 1}, .coordinate = {COORDINATE}},
    .geom = {.geom = {.contype = 1,
                      .conaffinity = 1,
                      .condim = 3,
                      .friction = {1, 0.005, 0.0001},
                      .solmix = 1,
                      .softness = {SOFTNESS}},
             .type = SHAPE_SPHERE,
             .placement.pose.orientation = {1, 0, 0, 0},
             .fitscale = 1,
             .density = 1000},
    .mesh.scale = {1, 1, 1},
    .site = {.type = SHAPE_SPHERE,
             .size = {0.005, 0.005, 0.005},
             .placement.pose.orientation = {1, 0, 0, 0}},
    .pair.pair = {.condim = 3, .friction = {1, 1, 0.005, 0.0001, 0.0001}, .softness = {SOFTNESS}},
    .tendon = {.coordinate = {COORDINATE}, .springlength = {-1, -1}},
    .actuator = {.actuator = {.gear = {1}, .dynprm = {1}, .gainprm = {1}},
                 .activation_count = -1,
                 .ctrl.limited = CHOICE_AUTO,
                 .force.limited = CHOICE_AUTO,
                 .act.limited = CHOICE_AUTO},
    .equality = {.active = true, .softness = {SOFTNESS}},
};

#define LOOK_TAGS "material camera light"

static pb_status read_member(mjcf_reader *reader, const xml_element *element, default_class *class)
{
    TRY(element_expect(reader->report, element,
                       "default joint geom mesh site pair tendon equality " LOOK_TAGS
                       " " ACTUATOR_TAGS " " UNSUPPORTED_ACTUATOR_TAGS));
    if (xml_is(element, "material")) read_look_draft(reader, element, &class->material);
    if (word_index("default " LOOK_TAGS, element->tag, false) >= 0) return PB_OK;
    attributes from = attributes_of(reader, element);
    if (xml_is(element, "joint")) {
        read_joint_draft(&from, &class->joint);
    } else if (xml_is(element, "geom")) {
        read_geom_draft(reader, &from, &class->geom);
    } else if (xml_is(element, "mesh")) {
        read_mesh_draft(&from, &class->mesh);
    } else if (xml_is(element, "site")) {
        read_site_draft(reader, &from, &class->site);
    } else if (xml_is(element, "pair")) {
        read_pair_draft(&from, &class->pair);
    } else if (xml_is(element, "tendon")) {
        read_tendon_draft(&from, &class->tendon);
    } else if (xml_is(element, "equality")) {
        read_equality_draft(&from, &class->equality);
    } else {
        read_actuator_draft(&from, &class->actuator);
    }
    return attributes_end_leaf(&from);
}

static pb_status add_class(mjcf_reader *reader, const char *name, const xml_element *element,
                           int parent)
{
    mjcf_source *source = reader->source;
    const name_entry *earlier = names_find(&source->class_names, name);
    if (earlier)
        return element_error(reader->report, element, "the class at %s:%d has the same name",
                             earlier->element->file, earlier->element->line);
    if (!names_add(&source->class_names, reader->scratch,
                   (name_entry){name, element, source->class_count}))
        return error_no_memory(reader->report->error);
    const default_class *inherited = &source->classes[parent];
    APPEND_IN(reader, reader->scratch, source->classes, source->class_count, *inherited);
    return PB_OK;
}

// A class starts as a copy of its parent, all of whose own members have been read by then. The
// outermost has the parent -1.
static pb_status read_class_element(mjcf_reader *reader, const xml_element *element, int parent)
{
    const bool is_main = parent < 0;
    attributes from = attributes_of(reader, element);
    const char *name = read_text(&from, "class");
    if (!is_main) require(&from, "class");
    if (is_main && name && *name && strcmp(name, "main") != 0)
        attributes_fail(&from,
                        "the outermost class is always \"main\": nest this one in a <default>");
    TRY(attributes_end(&from));
    const int index = is_main ? 0 : reader->source->class_count;
    if (!is_main) TRY(add_class(reader, name, element, parent));
    XML_EACH_CHILD (member, element)
        TRY(read_member(reader, member, &reader->source->classes[index]));
    XML_EACH_CHILD (member, element)
        if (xml_is(member, "default")) TRY(read_class_element(reader, member, index));
    return PB_OK;
}

pb_status read_defaults(mjcf_reader *reader)
{
    EACH_SECTION (section, reader, "default") {
        TRY(enter_source(reader, section));
        TRY(read_class_element(reader, section, -1));
    }
    return enter_source(reader, reader->root);
}
