#include "src/io/mjcf/expansion.h"

enum { ELEMENT_LIMIT = 1000000, LETTERS_OF_AN_ELEMENT = 1000 };

size_t element_weight(const xml_element *element, const char *affix)
{
    const size_t added = affix ? strlen(affix) : 0;
    size_t letters = 0;
    for (int i = 0; i < element->attribute_count; i++)
        letters += strlen(element->attributes[i].value) + added;
    return 1 + (letters + added) / LETTERS_OF_AN_ELEMENT;
}

pb_status admit_elements(mjcf_reader *reader, const xml_element *cause, size_t count,
                         expansion_totals *totals)
{
    totals->elements += count;
    if (totals->elements <= ELEMENT_LIMIT) return PB_OK;
    return element_error(reader->report, cause,
                         "replicate and attach would add more than %d elements to the scene, "
                         "where each %d letters of their values count as one more",
                         ELEMENT_LIMIT, LETTERS_OF_AN_ELEMENT);
}

void adopt(xml_element *parent, xml_element *first)
{
    xml_element **link = &parent->first_child;
    while (*link) link = &(*link)->next;
    for (*link = first; first; first = first->next) first->parent = parent;
}

void add_sections(scene_expansion *whole, xml_element *first)
{
    for (*whole->end = first; *whole->end;) whole->end = &(*whole->end)->next;
}

static pb_status expand_inside(mjcf_reader *reader, xml_element *parent, scene_expansion *whole)
{
    for (xml_element *element = parent->first_child; element; element = element->next) {
        if (word_index("body frame replicate", element->tag, false) >= 0)
            TRY(expand_inside(reader, element, whole));
        if (xml_is(element, "replicate")) TRY(expand_replicate(reader, element, whole));
        if (xml_is(element, "attach")) TRY(expand_attach(reader, element, whole));
    }
    return PB_OK;
}

pb_status expand_scene(mjcf_reader *reader, expansion_totals *totals)
{
    scene_expansion whole = {.totals = totals, .end = &whole.added};
    for (xml_element *section = reader->root->first_child; section; section = section->next)
        if (xml_is(section, "worldbody")) TRY(expand_inside(reader, section, &whole));
    adopt(reader->root, whole.added);
    for (xml_element *section = reader->root->first_child; section; section = section->next)
        referrers_sweep(section);
    return PB_OK;
}
