#include "src/io/mjcf/referrers.h"

#include <stdlib.h>

#include "src/base/sort.h"

enum { NO_REFERENCE = -1 };

struct reference {
    xml_element *element; // a child of a section; a husk has no tag
    const char *section_tag;
    int earlier; // the reference before it to the same name
};

static void add_reference(referrer_index *index, arena *memory, name_table *table, const char *name,
                          reference added)
{
    reference *all = arena_extend(memory, index->references, (size_t)index->count, sizeof added);
    if (!all) return;
    index->references = all;
    name_entry *known = (name_entry *)names_find(table, name);
    added.earlier = known ? known->index : NO_REFERENCE;
    if (known)
        known->index = index->count;
    else if (!names_add(table, memory, (name_entry){name, NULL, index->count}))
        return;
    all[index->count++] = added;
}

static void add_tree(referrer_index *index, arena *memory, const xml_element *element,
                     reference added)
{
    for (int i = 0; i < element->attribute_count; i++) {
        const xml_attribute attribute = element->attributes[i];
        const int kind = referred_kind(element, attribute.name);
        if (kind >= 0)
            add_reference(index, memory, &index->names.kinds[kind], attribute.value, added);
    }
    XML_EACH_CHILD (child, element) add_tree(index, memory, child, added);
}

void referrers_add(referrer_index *index, arena *memory, xml_element *section)
{
    if (word_index(REFERRING_TAGS, section->tag, false) < 0) return;
    for (xml_element *element = section->first_child; element; element = element->next)
        add_tree(index, memory, element, (reference){element, section->tag, NO_REFERENCE});
}

typedef struct {
    int *items;
    size_t count;
} number_list;

static void find_references(const referrer_index *index, arena *memory, const name_entry *latest,
                            const char *section_tag, number_list *found)
{
    for (int at = latest ? latest->index : NO_REFERENCE; at != NO_REFERENCE;
         at = index->references[at].earlier) {
        if (strcmp(index->references[at].section_tag, section_tag) != 0) continue;
        int *items = arena_extend(memory, found->items, found->count, sizeof at);
        if (!items) return;
        items[found->count++] = at;
        found->items = items;
    }
}

void referrers_take(const referrer_index *index, arena *memory, name_set *names, xml_element *taken)
{
    number_list found = {0};
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        for (size_t slot = 0; slot < names->kinds[kind].capacity; slot++) {
            const char *name = names->kinds[kind].slots[slot].name;
            if (name)
                find_references(index, memory, names_find(&index->names.kinds[kind], name),
                                taken->tag, &found);
        }
    if (found.count) qsort(found.items, found.count, sizeof *found.items, compare_ints);
    xml_element **end = &taken->first_child;
    for (size_t i = 0; i < found.count; i++) {
        xml_element *element = index->references[found.items[i]].element;
        xml_element *moved = element->tag ? arena_copy(memory, element, sizeof *element) : NULL;
        if (!moved) continue;
        element->tag = NULL;
        moved->next = NULL;
        name_set_add_member(names, memory, taken->tag, moved);
        *end = moved;
        end = &moved->next;
    }
}

void referrers_sweep(xml_element *section)
{
    for (xml_element **link = &section->first_child; *link;)
        if ((*link)->tag)
            link = &(*link)->next;
        else
            *link = (*link)->next;
}
