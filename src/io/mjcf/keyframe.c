// <keyframe>. A vector that is too short is completed from the scene's start.
#include "src/io/mjcf/reader.h"

typedef enum {
    KEY_QPOS,
    KEY_QVEL,
    KEY_ACT,
    KEY_CTRL,
    KEY_MPOS,
    KEY_MQUAT,
    KEY_FIELD_COUNT
} key_field;

// The length of a vector over the first joints and actuators, or over all the mocap bodies.
static int count_entries(const rigid_description *rigid, key_field field, int joints, int actuators)
{
    int count = field == KEY_CTRL ? actuators : 0;
    for (int i = 0; field <= KEY_QVEL && i < joints; i++)
        count +=
            (field == KEY_QPOS ? joint_position_count : joint_dof_count)(rigid->joints[i].type);
    for (int i = 0; field == KEY_ACT && i < actuators; i++)
        count += rigid->actuators[i].dynamics != DYNAMICS_NONE;
    for (int i = 0; field >= KEY_MPOS && i < rigid->body_count; i++)
        if (rigid->bodies[i].is_mocap) count += field == KEY_MPOS ? 3 : 4;
    return count;
}

// The part of a vector that the current source's keyframes set.
static span own_entries(const mjcf_reader *reader, key_field field)
{
    const span joints = reader->source->joints, actuators = reader->source->actuators;
    const int first =
        field >= KEY_MPOS ? 0 : count_entries(reader->rigid, field, joints.first, actuators.first);
    const int end = count_entries(reader->rigid, field, joints.first + joints.count,
                                  actuators.first + actuators.count);
    return (span){first, end - first};
}

// Whether the numbers of a vector could be meant for entities that are not in the scene.
static bool is_incomplete(const mjcf_reader *reader, key_field field)
{
    const bool is_of_actuators = field == KEY_ACT || field == KEY_CTRL;
    for (const mjcf_source *source = reader->source; source->host; source = source->host)
        if (field >= KEY_MPOS || (is_of_actuators ? source->lacks_actuators : source->lacks_joints))
            return true;
    return reader->lacks_bodies || (is_of_actuators && reader->lacks_actuator);
}

static void write_mocap_start(const rigid_description *rigid, key_field field, double *values)
{
    const size_t width = field == KEY_MPOS ? 3 : 4;
    for (int i = 0; i < rigid->body_count; i++) {
        const body_description *body = &rigid->bodies[i];
        if (!body->is_mocap) continue;
        memcpy(values, field == KEY_MPOS ? body->pos : body->quat, width * sizeof *values);
        values += width;
    }
}

static void write_start(const rigid_description *rigid, double *qpos)
{
    for (int i = 0; i < rigid->joint_count; i++) {
        const joint_description *joint = &rigid->joints[i];
        const body_description *body = &rigid->bodies[joint->body];
        if (joint->type == JOINT_FREE)
            pose_store(pose_load(body->pos, body->quat), qpos, qpos + 3);
        else
            qpos[0] = joint->type == JOINT_BALL ? 1 : joint->ref;
        qpos += joint_position_count(joint->type);
    }
}

// Files that hold a keyframe of zeros are common, so a zero quaternion is repaired.
static pb_status normalize(mjcf_reader *reader, const xml_element *element, const char *kind,
                           const char *name, double *values)
{
    const quat given = wide_load(values);
    const double norm = quat_norm(given);
    const bool is_usable = norm >= TINY && isfinite(norm);
    wide_store(values, is_usable ? given / norm : QUAT_IDENTITY);
    if (is_usable) return PB_OK;
    return element_warning(
        reader->report, element,
        "the quaternion of %s \"%s\" has no direction, and is replaced by 1 0 0 0", kind, name);
}

static pb_status normalize_quaternions(mjcf_reader *reader, const xml_element *element,
                                       key_field field, double *values)
{
    const rigid_description *rigid = reader->rigid;
    for (int i = 0; field == KEY_QPOS && i < rigid->joint_count; i++) {
        const joint_description *joint = &rigid->joints[i];
        values += joint_position_count(joint->type);
        if (joint_dof_count(joint->type) > 1)
            TRY(normalize(reader, element, "joint", joint->origin.name, values - 4));
    }
    for (int i = 0; field == KEY_MQUAT && i < rigid->body_count; i++) {
        if (!rigid->bodies[i].is_mocap) continue;
        TRY(normalize(reader, element, "body", rigid->bodies[i].origin.name, values));
        values += 4;
    }
    return PB_OK;
}

static pb_status read_entry(mjcf_reader *reader, attributes *from, key_field field,
                            keyframe_description *key)
{
    static const char *const names[] = {"qpos", "qvel", "act", "ctrl", "mpos", "mquat"};
    static const char *const fields[] = {"qpos", "qvel", "act", "ctrl", "mocap_pos", "mocap_quat"};
    const char *name = names[field];
    const bool is_given = xml_value(from->element, name);
    if (!is_given || is_incomplete(reader, field)) {
        pass_over(from, name);
        if (!is_given) return PB_OK;
        return element_warning(reader->report, from->element,
                               "%s is left out, because a part of the scene is", name);
    }
    const rigid_description *rigid = reader->rigid;
    const int length = count_entries(rigid, field, rigid->joint_count, rigid->actuator_count);
    const span own = own_entries(reader, field);
    double *values = ARENA_ZEROED(reader->report->memory, double, length);
    if (!values) return error_no_memory(reader->report->error);
    if (field == KEY_QPOS) write_start(reader->rigid, values);
    if (field >= KEY_MPOS) write_mocap_start(reader->rigid, field, values);
    const int count = read_numbers(from, name, 0, own.count, values + own.first);
    if (count == 0) return PB_OK;
    if (count < length && reader->source == reader->own)
        TRY(element_warning(reader->report, from->element,
                            "%s has %d of %d numbers: the rest are those of the scene's start",
                            name, count, length));
    key->entries[key->entry_count++] = (keyframe_entry){fields[field], values, (size_t)length};
    return normalize_quaternions(reader, from->element, field, values);
}

static pb_status read_key(mjcf_reader *reader, const xml_element *element)
{
    scene_description *scene = reader->scene;
    keyframe_description key = {
        .entries = ARENA_ARRAY(reader->report->memory, keyframe_entry, KEY_FIELD_COUNT)};
    if (!key.entries) return error_no_memory(reader->report->error);
    attributes from = attributes_of(reader, element);
    read_number(&from, "time", &key.time);
    for (key_field field = 0; field < KEY_FIELD_COUNT; field++)
        TRY(read_entry(reader, &from, field, &key));
    pass_over(&from, "name");
    TRY(attributes_end_leaf(&from));
    TRY(define_entity(reader, &reader->names.keys, "key", scene->keyframe_count, element,
                      &key.origin));
    APPEND(reader, scene->keyframes, scene->keyframe_count, key);
    return PB_OK;
}

pb_status read_keyframes(mjcf_reader *reader)
{
    return read_sections(reader, "keyframe", "key", read_key);
}
