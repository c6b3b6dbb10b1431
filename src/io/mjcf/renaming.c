#include "src/io/mjcf/renaming.h"

const char *referring_tag(int index)
{
    static const char *const tags[REFERRING_TAG_COUNT] = {"contact", "tendon", "equality",
                                                          "actuator", "sensor"};
    return tags[index];
}

// The kind that a tag defines or an `objtype` means, or -1.
static int kind_of(const char *word)
{
    if (!word) return -1;
    if (strcmp(word, "freejoint") == 0) word = "joint";
    if (strcmp(word, "xbody") == 0) word = "body";
    return word_index(NAME_KINDS, word, false);
}

int referred_kind(const xml_element *element, const char *attribute)
{
    static const char *const attributes[NAME_KIND_COUNT] = {
        "body body1 body2 subtree1 subtree2",
        "joint joint1 joint2 jointinparent",
        "geom geom1 geom2",
        "site site1 site2 refsite sidesite cranksite slidersite",
        "camera",
        "tendon tendon1 tendon2",
        "actuator"};
    if (strcmp(attribute, "objname") == 0) return kind_of(xml_value(element, "objtype"));
    if (strcmp(attribute, "refname") == 0) return kind_of(xml_value(element, "reftype"));
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        if (word_index(attributes[kind], attribute, false) >= 0) return kind;
    return -1;
}

static bool holds(const name_set *set, int kind, const char *name)
{
    return set && kind >= 0 && names_find(&set->kinds[kind], name);
}

static void add(name_set *set, arena *memory, int kind, const xml_element *element)
{
    const char *name = xml_value(element, "name");
    if (kind >= 0 && name && *name && !holds(set, kind, name))
        (void)names_add(&set->kinds[kind], memory, (name_entry){name, element, 0});
}

void name_set_add_tree(name_set *set, arena *memory, const xml_element *element)
{
    add(set, memory, kind_of(element->tag), element);
    XML_EACH_CHILD (child, element) name_set_add_tree(set, memory, child);
}

void name_set_add_member(name_set *set, arena *memory, const char *section_tag,
                         const xml_element *element)
{
    add(set, memory, kind_of(section_tag), element);
}

int count_references(const xml_element *element, const name_set *set, const name_set *except)
{
    int count = 0;
    for (int i = 0; i < element->attribute_count; i++) {
        const xml_attribute attribute = element->attributes[i];
        const int kind = referred_kind(element, attribute.name);
        count += holds(set, kind, attribute.value) && !holds(except, kind, attribute.value);
    }
    XML_EACH_CHILD (child, element) count += count_references(child, set, except);
    return count;
}

static bool is_renamed(const renaming *rule, const xml_element *element, xml_attribute attribute)
{
    if (!*attribute.value) return false;
    if (strcmp(attribute.name, "name") == 0) return true;
    if (word_index("mesh hfield material texture", attribute.name, false) >= 0)
        return rule->renames_assets;
    return holds(rule->references, referred_kind(element, attribute.name), attribute.value);
}

void rename_tree(const renaming *rule, xml_element *element)
{
    for (int i = 0; i < element->attribute_count; i++) {
        xml_attribute *attribute = &element->attributes[i];
        if (!is_renamed(rule, element, *attribute)) continue;
        const char *name =
            arena_format(rule->memory, "%s%s%s", rule->prefix, attribute->value, rule->suffix);
        if (name) attribute->value = name;
    }
    for (xml_element *child = element->first_child; child; child = child->next)
        rename_tree(rule, child);
}
