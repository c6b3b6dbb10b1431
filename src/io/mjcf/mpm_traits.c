// What elements say of their particles: properties, velocities and muscle groups.
#include <stdio.h>

#include "src/io/mjcf/mpm.h"

typedef struct {
    char text[sizeof MATERIAL_WORDS * 2];
} material_list;

// The names of the materials whose bits are set, as in "clamped or snow".
static material_list name_materials(unsigned materials)
{
    material_list list = {""};
    size_t used = 0;
    for (const char *word = MATERIAL_WORDS; materials; materials >>= 1) {
        const int length = (int)strcspn(word, " ");
        const char *joint = !used ? "" : materials == 1 ? " or " : ", ";
        if (materials & 1)
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%.*s", joint,
                                     length, word);
        word += length + 1;
    }
    return list;
}

static void require_material(const body_draft *draft, attributes *from, const char *name,
                             unsigned materials)
{
    const unsigned own = 1U << draft->body.material;
    if (!(materials & own))
        attributes_fail(from, "material \"%s\" has no %s: leave it out, or choose %s",
                        name_materials(own).text, name, name_materials(materials).text);
}

static trait_rules rules_of(const body_draft *draft, mpm_property property)
{
    const bool is_angle = property == PROPERTY_FRICTION_ANGLE;
    return (trait_rules){.info = &mpm_properties[property],
                         .unit = is_angle ? draft->reader->compiler.angle_unit : 1,
                         .is_positive = property == PROPERTY_VOLUME ||
                                        property == PROPERTY_DENSITY ||
                                        property == PROPERTY_YOUNG || property == PROPERTY_BULK,
                         .frame = property == PROPERTY_FIBRE ? &draft->frame : NULL};
}

pb_status read_group(body_draft *draft, const xml_element *element)
{
    attributes from = attributes_of(draft->reader, element);
    require_material(draft, &from, "groups", 1U << MATERIAL_MUSCLE);
    return read_muscle_group(draft->reader, &from, &draft->groups);
}

void read_traits(body_draft *draft, attributes *from, int count, traits *own)
{
    mjcf_reader *reader = draft->reader;
    if (xml_value(from->element, "group"))
        require_material(draft, from, "group", 1U << MATERIAL_MUSCLE);
    *own = (traits){.group = read_muscle_group_name(reader, from, &draft->groups)};
    own->velocity = read_trait(reader, from, "vel", 3, count, "points");
    for (mpm_property property = 0; property < PROPERTY_COUNT; property++) {
        const property_info *info = &mpm_properties[property];
        if (property == PROPERTY_VOLUME && !xml_is(from->element, "points")) continue;
        const trait given = read_trait(reader, from, info->name, info->width, count, "points");
        if (!given.numbers) continue;
        require_material(draft, from, info->name, info->materials);
        settle_trait(from, rules_of(draft, property), given.numbers, given.is_list ? count : 1);
        own->properties[property] = given;
    }
}

void read_per_particle(body_draft *draft, attributes *from)
{
    const char *text = read_text(from, "per_particle");
    for (listed_word listed; take_word(&text, &listed);) {
        const char *word = listed.text;
        suggestion nearest = {.given = word};
        mpm_property property = 0;
        for (; property < PROPERTY_COUNT && strcmp(mpm_properties[property].name, word) != 0;
             property++)
            suggest_name(&nearest, mpm_properties[property].name);
        if (property == PROPERTY_COUNT) {
            attributes_fail(from, "per_particle has \"%s\", which is no property%s", word,
                            nearest.advice);
            return;
        }
        require_material(draft, from, word, mpm_properties[property].materials);
        draft->per_particle |= 1U << property;
    }
}
