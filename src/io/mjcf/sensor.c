// <sensor>. A sensor moves nothing, so one that is not computed is a warning and never a refusal.
#include "src/io/mjcf/instruments.h"
#include "src/io/mjcf/sensor_kinds.h"

#define KIND_TAG(tag, ...) " " #tag
#define SENSOR_TAGS (&SENSOR_KINDS(KIND_TAG) INSTRUMENTS(INSTRUMENT_TAG)[1])
#define KIND_ENTRY(tag, type, subject, length) {SENSOR_##type, OF_##subject, length},

typedef struct {
    sensor_type type;
    sensor_subject subject;
    int length;
} sensor_kind;

static const sensor_kind kinds[] = {SENSOR_KINDS(KIND_ENTRY)};

enum { MOST_SLOTS = 10000, MOST_READINGS = 1 << 24 };

typedef struct {
    mjcf_reader *reader;
    attributes from;
    sensor_description sensor;
    const char *blank_because; // or NULL
} sensor_draft;

const char *object_name(const rigid_description *rigid, object_type type, int index)
{
    switch (type) {
    case OBJECT_INERTIAL:
    case OBJECT_BODY:
    case OBJECT_SUBTREE: return index < rigid->body_count ? rigid->bodies[index].origin.name : NULL;
    case OBJECT_GEOM: return index < rigid->geom_count ? rigid->geoms[index].origin.name : NULL;
    case OBJECT_SITE: return index < rigid->site_count ? rigid->sites[index].origin.name : NULL;
    default: return NULL;
    }
}

// OBJECT_NONE if the attribute is absent, wrong, or names what a lenient load left out.
static sensor_object read_object(sensor_draft *draft, const char *attribute, object_type type)
{
    const mjcf_reader *reader = draft->reader;
    const struct {
        const name_table *names;
        const char *kind;
    } table[] = {[OBJECT_INERTIAL] = {&reader->names.bodies, "body"},
                 [OBJECT_BODY] = {&reader->names.bodies, "body"},
                 [OBJECT_GEOM] = {&reader->names.geoms, "geom"},
                 [OBJECT_SITE] = {&reader->names.sites, "site"},
                 [OBJECT_SUBTREE] = {&reader->names.bodies, "body"},
                 [OBJECT_JOINT] = {&reader->names.joints, "joint"},
                 [OBJECT_TENDON] = {&reader->names.tendons, "tendon"},
                 [OBJECT_ACTUATOR] = {&reader->names.actuators, "actuator"}};
    const char *name = xml_value(draft->from.element, attribute);
    const bool may_be_lost =
        reader->lacks_bodies || (type == OBJECT_ACTUATOR && reader->lacks_actuator);
    int index = LEFT_OUT;
    if (name && may_be_lost && !names_find(table[type].names, name))
        pass_over(&draft->from, attribute);
    else
        index = read_reference(&draft->from, attribute, table[type].names, table[type].kind, index);
    if (index != LEFT_OUT)
        return (sensor_object){type, index, object_name(reader->rigid, type, index)};
    if (name) draft->blank_because = "what it measures was left out";
    return (sensor_object){.type = OBJECT_NONE};
}

static void read_required(sensor_draft *draft, const char *attribute, object_type type)
{
    draft->sensor.object = read_object(draft, attribute, type);
    require(&draft->from, attribute);
}

static void read_measured_joint(sensor_draft *draft, sensor_subject subject)
{
    read_required(draft, "joint", OBJECT_JOINT);
    if (!draft->sensor.object.type) return;
    const joint_description *joint = &draft->reader->rigid->joints[draft->sensor.object.index];
    const char *lack = NULL;
    if (subject == OF_SCALAR_JOINT && joint->type < JOINT_SLIDE) lack = "a hinge or slide";
    if (subject == OF_BALL_JOINT && joint->type != JOINT_BALL) lack = "a ball joint";
    if (subject == OF_LIMITED_JOINT && !joint->limited) lack = "limited";
    if (lack) attributes_fail(&draft->from, "the joint \"%s\" is not %s", joint->origin.name, lack);
}

static void read_measured_tendon(sensor_draft *draft, sensor_subject subject)
{
    read_required(draft, "tendon", OBJECT_TENDON);
    if (!draft->sensor.object.type || subject != OF_LIMITED_TENDON) return;
    const tendon_description *tendon = &draft->reader->rigid->tendons[draft->sensor.object.index];
    if (!tendon->limited)
        attributes_fail(&draft->from, "the tendon \"%s\" is not limited", tendon->origin.name);
}

static sensor_object read_frame(sensor_draft *draft, const char *type_attribute,
                                const char *name_attribute)
{
    const xml_element *element = draft->from.element;
    const int word = read_keyword(&draft->from, type_attribute, "body xbody geom site camera", -1);
    if (!xml_value(element, type_attribute) != !xml_value(element, name_attribute))
        attributes_fail(&draft->from, "%s and %s go together", type_attribute, name_attribute);
    if (word >= 0 && OBJECT_INERTIAL + word <= OBJECT_SITE)
        return read_object(draft, name_attribute, OBJECT_INERTIAL + word);
    pass_over(&draft->from, name_attribute);
    if (word >= 0) draft->blank_because = "cameras are not simulated";
    return (sensor_object){.type = OBJECT_NONE};
}

static void read_frames(sensor_draft *draft, sensor_subject subject)
{
    sensor_description *sensor = &draft->sensor;
    sensor->object = read_frame(draft, "objtype", "objname");
    if (subject == OF_RELATIVE_FRAME) sensor->reference = read_frame(draft, "reftype", "refname");
    if (subject == OF_FRAME_AND_SITE) sensor->reference = read_object(draft, "site", OBJECT_SITE);
    require(&draft->from, subject == OF_FRAME_AND_SITE ? "objname site" : "objname");
}

// At most one of a geom, a body, a subtree and a site, of which the first `count` are allowed.
static sensor_object read_side(sensor_draft *draft, int side, int count, bool is_required)
{
    static const char *const names[2][4] = {{"geom1", "body1", "subtree1", "site"},
                                            {"geom2", "body2", "subtree2"}};
    static const object_type types[] = {OBJECT_GEOM, OBJECT_BODY, OBJECT_SUBTREE, OBJECT_SITE};
    sensor_object found = {.type = OBJECT_NONE};
    const char *given = NULL;
    for (int i = 0; i < count; i++) {
        const char *name = names[side][i];
        const sensor_object object = read_object(draft, name, types[i]);
        if (!xml_value(draft->from.element, name)) continue;
        if (given) attributes_fail(&draft->from, "%s and %s exclude each other", given, name);
        given = name;
        found = object;
    }
    if (is_required && !given)
        attributes_fail(&draft->from, "it needs %s or %s", names[side][0], names[side][1]);
    return found;
}

static void read_two_shapes(sensor_draft *draft)
{
    const sensor_object first = draft->sensor.object = read_side(draft, 0, 2, true);
    const sensor_object second = draft->sensor.reference = read_side(draft, 1, 2, true);
    if (first.type && first.type == second.type && first.index == second.index)
        attributes_fail(&draft->from, "it measures from \"%s\" to itself", first.name);
}

// `data` lists words in their own order. Without it there is the first alone.
static unsigned read_parts(attributes *from, const char *words)
{
    static const char blanks[] = " \t\r\n";
    const char *rest = read_text(from, "data");
    unsigned parts = 0;
    while (rest && *(rest += strspn(rest, blanks))) {
        char word[16] = {0};
        const size_t length = strcspn(rest, blanks);
        memcpy(word, rest, length < sizeof word ? length : sizeof word - 1);
        const int part = word_index(words, word, false);
        if (part < 0 || parts >> part) {
            attributes_fail(from, "data takes some of \"%s\", in that order", words);
            break;
        }
        parts |= 1U << part;
        rest += length;
    }
    return parts ? parts : 1;
}

static void read_contact_sensor(sensor_draft *draft)
{
    sensor_description *sensor = &draft->sensor;
    sensor->object = read_side(draft, 0, 4, false);
    sensor->reference = read_side(draft, 1, 3, false);
    sensor->parts = read_parts(&draft->from, CONTACT_PART_WORDS);
    sensor->reduction = read_keyword(&draft->from, "reduce", "none mindist maxforce netforce", 0);
    sensor->slot_count = 1;
    read_integer(&draft->from, "num", &sensor->slot_count);
    if (sensor->slot_count < 1 || sensor->slot_count > MOST_SLOTS)
        attributes_fail(&draft->from, "num must be from 1 to %d", MOST_SLOTS);
    else
        sensor->length = sensor->slot_count * parts_length(sensor->parts, CONTACT_VECTOR_PARTS);
}

static void read_user_sensor(sensor_draft *draft)
{
    int *length = &draft->sensor.length;
    pass_over(&draft->from, "datatype needstage objname objtype");
    if (read_integer(&draft->from, "dim", length) && (*length < 0 || *length > MOST_SLOTS))
        attributes_fail(&draft->from, "dim must be from 0 to %d", MOST_SLOTS);
    require(&draft->from, "dim");
    draft->blank_because = "there are no callbacks";
}

static void read_subject(sensor_draft *draft, sensor_subject subject)
{
    sensor_description *sensor = &draft->sensor;
    switch (subject) {
    case OF_SITE: read_required(draft, "site", OBJECT_SITE); break;
    case OF_BODY: read_required(draft, "body", OBJECT_SUBTREE); break;
    case OF_ACTUATOR: read_required(draft, "actuator", OBJECT_ACTUATOR); break;
    case OF_SCALAR_JOINT:
    case OF_BALL_JOINT:
    case OF_LIMITED_JOINT: read_measured_joint(draft, subject); break;
    case OF_TENDON:
    case OF_LIMITED_TENDON: read_measured_tendon(draft, subject); break;
    case OF_FRAME:
    case OF_RELATIVE_FRAME:
    case OF_FRAME_AND_SITE: read_frames(draft, subject); break;
    case OF_TWO_SHAPES: read_two_shapes(draft); break;
    case OF_CONTACTS: read_contact_sensor(draft); break;
    case OF_USER: read_user_sensor(draft); break;
    case OF_RAY:
        sensor->parts = read_parts(&draft->from, RANGE_PART_WORDS);
        sensor->length = parts_length(sensor->parts, RANGE_VECTOR_PARTS);
        read_required(draft, "site", OBJECT_SITE);
        break;
    case OF_CAMERA:
        pass_over(&draft->from, "site camera");
        draft->blank_because = "cameras are not simulated";
        break;
    default: break;
    }
}

static bool is_direction(sensor_type type)
{
    return type == SENSOR_BALL_QUATERNION ||
           (type >= SENSOR_FRAME_QUATERNION && type <= SENSOR_FRAME_Z_AXIS);
}

// Returns whether the file asks for a reading from the past.
static bool read_common(sensor_draft *draft)
{
    attributes *from = &draft->from;
    double delay = 0, interval[2] = {0};
    pass_over(from, "name noise user nsample interp");
    read_amount(from, "delay", &delay);
    read_numbers(from, "interval", 1, 2, interval);
    read_amount(from, "cutoff", &draft->sensor.cutoff);
    if (draft->sensor.cutoff > 0 && is_direction(draft->sensor.type))
        attributes_fail(from, "an axis or a quaternion takes no cutoff");
    return delay > 0 || interval[0] > 0;
}

static pb_status warn_of_gaps(const sensor_draft *draft, bool is_delayed)
{
    load_report *report = draft->reader->report;
    const xml_element *element = draft->from.element;
    if (draft->blank_because)
        return element_warning(report, element, "it reads zero: %s", draft->blank_because);
    if (!is_delayed) return PB_OK;
    return element_warning(
        report, element,
        "delay and interval are passed over: it reads the present. A <signal> can delay it");
}

static pb_status read_sensor(mjcf_reader *reader, const xml_element *element)
{
    if (word_index(INSTRUMENT_TAGS, element->tag, false) >= 0)
        return read_instrument(reader, element);
    sensors_description *sensors = &reader->scene->sensors;
    const sensor_kind kind = kinds[word_index(SENSOR_TAGS, element->tag, false)];
    sensor_draft draft = {.reader = reader,
                          .from = attributes_of(reader, element),
                          .sensor = {.type = kind.type, .length = kind.length}};
    TRY(define_entity(reader, &reader->names.sensors, "sensor", sensors->count, element,
                      &draft.sensor.origin));
    if (kind.subject == OF_UNKNOWN_LENGTH ||
        (kind.subject == OF_RAY && xml_value(element, "camera"))) {
        APPEND(reader, sensors->items, sensors->count,
               ((sensor_description){.origin = draft.sensor.origin, .type = SENSOR_BLANK}));
        return element_warning(reader->report, element,
                               "it is left out of sensordata, so the sensors after it come earlier "
                               "than in MuJoCo: find them by their labels");
    }
    const bool is_delayed = read_common(&draft);
    read_subject(&draft, kind.subject);
    if (draft.sensor.length > MOST_READINGS - sensors->length)
        attributes_fail(&draft.from, "sensordata would have more than %d entries", MOST_READINGS);
    TRY(attributes_end_leaf(&draft.from));
    if (!draft.blank_because)
        TRY(require_sensed_geoms(reader, &draft.sensor, &draft.blank_because));
    TRY(warn_of_gaps(&draft, is_delayed));
    if (draft.blank_because) draft.sensor.type = SENSOR_BLANK;
    sensors->length += draft.sensor.length;
    APPEND(reader, sensors->items, sensors->count, draft.sensor);
    return PB_OK;
}

pb_status read_sensors(mjcf_reader *reader)
{
    TRY(read_thermal(reader));
    TRY(read_sections(reader, "sensor", SENSOR_TAGS, read_sensor));
    return hide_geoms_from_rays(reader);
}

// What a sensor names is never fused or discarded, and keeps its name's address.
void renumber_object(const rigid_description *rigid, sensor_object *object)
{
    if (!object->name || object_name(rigid, object->type, object->index) == object->name) return;
    const char *name;
    for (int i = 0; (name = object_name(rigid, object->type, i)); i++)
        if (name == object->name) object->index = i;
}

void renumber_sensors(mjcf_reader *reader)
{
    const sensors_description *sensors = &reader->scene->sensors;
    for (int i = 0; i < sensors->count; i++) {
        renumber_object(reader->rigid, &sensors->items[i].object);
        renumber_object(reader->rigid, &sensors->items[i].reference);
    }
    renumber_instruments(reader);
}
