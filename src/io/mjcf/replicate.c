// <replicate>: the copies and their names. body.c places them.
#include "src/io/mjcf/expansion.h"
#include "src/io/mjcf/renaming.h"

// The elements that are copied: the replicate's children, and what refers to them.
typedef struct {
    xml_element contents;
    xml_element sections[REFERRING_TAG_COUNT];
    name_set names;
} pattern;

static size_t count_elements(const xml_element *element, const char *separator)
{
    size_t count = element_weight(element, separator);
    XML_EACH_CHILD (child, element) count += count_elements(child, separator);
    return count;
}

// NULL when there is no memory.
static xml_element *copy_tree(arena *memory, const xml_element *element, xml_element *parent)
{
    xml_element *copy = arena_copy(memory, element, sizeof *copy);
    if (!copy) return NULL;
    copy->parent = parent;
    copy->next = NULL;
    copy->attributes = arena_copy(memory, element->attributes,
                                  (size_t)element->attribute_count * sizeof *element->attributes);
    xml_element **link = &copy->first_child;
    XML_EACH_CHILD (child, element) {
        *link = copy_tree(memory, child, copy);
        if (!*link) return NULL;
        link = &(*link)->next;
    }
    return copy->attributes ? copy : NULL;
}

static void update_referrers(mjcf_reader *reader, scene_expansion *whole)
{
    if (!whole->unindexed) {
        for (xml_element *section = reader->root->first_child; section; section = section->next)
            referrers_add(&whole->referrers, reader->scratch, section);
        whole->unindexed = &whole->added;
    }
    for (; *whole->unindexed; whole->unindexed = &(*whole->unindexed)->next)
        referrers_add(&whole->referrers, reader->scratch, *whole->unindexed);
}

// Returns the number of elements in one copy.
static size_t take_pattern(mjcf_reader *reader, xml_element *element,
                           const referrer_index *referrers, pattern *taken)
{
    const xml_element bare = {
        .file = element->file, .line = element->line, .depth = element->depth};
    *taken = (pattern){.contents = bare};
    taken->contents.tag = "frame";
    taken->contents.first_child = element->first_child;
    element->first_child = NULL;
    name_set_add_tree(&taken->names, reader->scratch, &taken->contents);
    const char *separator = xml_value(element, "sep");
    size_t size = count_elements(&taken->contents, separator);
    for (int i = 0; i < REFERRING_TAG_COUNT; i++) {
        taken->sections[i] = bare;
        taken->sections[i].tag = referring_tag(i);
        referrers_take(referrers, reader->scratch, &taken->names, &taken->sections[i]);
        size += count_elements(&taken->sections[i], separator) - 1;
    }
    return size;
}

// Gives `parent` a copy of `original` for each suffix, or if `is_flat` copies of its children.
static pb_status add_copies(mjcf_reader *reader, const pattern *taken, const xml_element *original,
                            const char *const *suffixes, int count, xml_element *parent,
                            bool is_flat)
{
    xml_element **link = &parent->first_child;
    for (int i = 0; i < count; i++) {
        xml_element *copy = copy_tree(reader->scratch, original, parent);
        if (!copy) return error_no_memory(reader->report->error);
        rename_tree(&(renaming){reader->scratch, "", suffixes[i], &taken->names, false}, copy);
        for (*link = is_flat ? copy->first_child : copy; *link; link = &(*link)->next)
            (*link)->parent = parent;
    }
    return reader->scratch->failed ? error_no_memory(reader->report->error) : PB_OK;
}

// As in MuJoCo, a copy's number has as many digits as the count. NULL when there is no memory.
static const char **make_suffixes(arena *memory, const char *separator, int count)
{
    int digits = 1;
    for (int rest = count; rest >= 10; rest /= 10) digits++;
    const char **suffixes = ARENA_ARRAY(memory, const char *, count);
    for (int i = 0; suffixes && i < count; i++)
        suffixes[i] = arena_format(memory, "%s%0*d", separator ? separator : "", digits, i);
    return memory->failed ? NULL : suffixes;
}

pb_status expand_replicate(mjcf_reader *reader, xml_element *element, scene_expansion *whole)
{
    attributes from = attributes_of(reader, element);
    int count = 0;
    if (read_integer(&from, "count", &count) && count < 0)
        attributes_fail(&from, "count is negative");
    const char *separator = read_text(&from, "sep");
    pass_over(&from, "name childclass offset euler");
    require(&from, "count");
    TRY(attributes_end(&from));

    pattern taken;
    update_referrers(reader, whole);
    const size_t size = take_pattern(reader, element, &whole->referrers, &taken);
    TRY(admit_elements(reader, element, (size_t)count * size, whole->totals));
    const char **suffixes = make_suffixes(reader->scratch, separator, count);
    if (!suffixes) return error_no_memory(reader->report->error);
    TRY(add_copies(reader, &taken, &taken.contents, suffixes, count, element, false));
    for (int i = 0; i < REFERRING_TAG_COUNT; i++) {
        if (!taken.sections[i].first_child) continue;
        xml_element *section = arena_copy(reader->scratch, &taken.sections[i], sizeof *section);
        if (!section) return error_no_memory(reader->report->error);
        section->first_child = NULL;
        TRY(add_copies(reader, &taken, &taken.sections[i], suffixes, count, section, true));
        add_sections(whole, section);
    }
    return PB_OK;
}
