// Changes to a document's tree, after which it is still XML.
#include <stdio.h>

#include "src/io/xml.h"
#include "tools/fuzz/fuzz.h"

enum { DONOR_TRIES = 2000, MOST_WRITTEN_DEPTH = 64 };

typedef struct {
    xml_element **items;
    size_t count;
} element_list;

typedef struct {
    arena *memory;
    element_list own;
    uint64_t *seed;
} mutation;

static arena donor_memory;
static element_list donors;

static void list_elements(arena *memory, xml_element *element, element_list *list)
{
    list->items = arena_extend(memory, list->items, list->count, sizeof(xml_element *));
    check_that(list->items, "the mutator has memory", "");
    list->items[list->count++] = element;
    for (xml_element *child = element->first_child; child; child = child->next)
        list_elements(memory, child, list);
}

// Empty if the text is not XML.
static element_list parse(arena *memory, file_text text)
{
    pb_error error;
    load_report report = {.memory = memory, .error = &error};
    xml_element *root;
    element_list list = {0};
    if (xml_parse(memory, &report, "input", text, 0, &root) == PB_OK)
        list_elements(memory, root, &list);
    return list;
}

void donors_read(const char *path)
{
    file_text text;
    if (text_read_file(&donor_memory, path, &text) == 0) donors = parse(&donor_memory, text);
    check_that(donors.count > 0, "the donors can be read", path);
}

static xml_element *any_of(element_list list, uint64_t *seed)
{
    return list.items[draw(seed, list.count)];
}

static xml_attribute *any_attribute(const xml_element *element, uint64_t *seed)
{
    const size_t count = element ? (size_t)element->attribute_count : 0;
    return count ? &element->attributes[draw(seed, count)] : NULL;
}

// A donor that has the tag, or whose parent has it; or NULL.
static const xml_element *find_donor(const char *tag, bool is_parents, uint64_t *seed)
{
    for (int i = 0; i < DONOR_TRIES; i++) {
        const xml_element *donor = any_of(donors, seed);
        const xml_element *tagged = is_parents ? donor->parent : donor;
        if (tagged && xml_is(tagged, tag)) return donor;
    }
    return NULL;
}

static void set_attribute(const mutation *job, xml_element *element, const xml_attribute *given)
{
    if (!given) return;
    int index = 0;
    while (index < element->attribute_count &&
           strcmp(element->attributes[index].name, given->name) != 0)
        index++;
    xml_attribute *all = ARENA_ARRAY(job->memory, xml_attribute, element->attribute_count + 1);
    if (!all) return;
    for (int i = 0; i < element->attribute_count; i++) all[i] = element->attributes[i];
    all[index] = *given;
    element->attributes = all;
    element->attribute_count += index == element->attribute_count;
}

static void detach(const xml_element *element)
{
    if (!element->parent) return;
    xml_element **link = &element->parent->first_child;
    while (*link != element) link = &(*link)->next;
    *link = element->next;
}

// The copy shares its children with the original, which may be around it: writing cuts such loops.
static void insert_copy(const mutation *job, xml_element *parent, const xml_element *original)
{
    xml_element *copy = original ? arena_copy(job->memory, original, sizeof *copy) : NULL;
    if (!copy || !parent) return;
    xml_element **link = &parent->first_child;
    while (*link && draw(job->seed, 4)) link = &(*link)->next;
    copy->next = *link;
    *link = copy;
    const char *name = xml_value(copy, "name");
    if (name && draw(job->seed, 2))
        set_attribute(job, copy,
                      &(xml_attribute){"name", arena_format(job->memory, "%s_copy", name)});
}

static const char *changed_value(const mutation *job, const char *value)
{
    const xml_element *other = any_of(job->own, job->seed);
    const xml_attribute *lent = any_attribute(any_of(donors, job->seed), job->seed);
    const char *name = xml_value(other, "name"), *last_word = strrchr(value, ' ');
    switch (draw(job->seed, 8)) {
    case 0: return "";
    case 1: return lent ? lent->value : value;
    case 2: return arena_format(job->memory, "%s %s", value, last_word ? last_word + 1 : value);
    case 3:
        return last_word ? arena_format(job->memory, "%.*s", (int)(last_word - value), value) : "0";
    case 4: return last_word ? "0 0 0" : "true";
    default: return name ? name : "world";
    }
}

static void change_tree(const mutation *job)
{
    uint64_t *seed = job->seed;
    xml_element *element = any_of(job->own, seed), *other = any_of(job->own, seed);
    xml_attribute *attribute = any_attribute(element, seed);
    switch (draw(seed, 16)) {
    case 0: detach(element); break;
    case 1: insert_copy(job, element->parent, element); break;
    case 2:
        detach(element);
        insert_copy(job, draw(seed, 2) ? other : other->parent, element);
        break;
    case 3: element->tag = (draw(seed, 2) ? other : any_of(donors, seed))->tag; break;
    case 4:
    case 5:
        if (attribute) *attribute = element->attributes[--element->attribute_count];
        break;
    case 6:
    case 7:
        if (attribute) attribute->value = changed_value(job, attribute->value);
        break;
    case 8: set_attribute(job, element, any_attribute(other, seed)); break;
    case 9:
    case 10:
    case 11: insert_copy(job, element, find_donor(element->tag, true, seed)); break;
    default:
        set_attribute(job, element, any_attribute(find_donor(element->tag, false, seed), seed));
    }
}

// False once the stream is full.
static bool write_element(FILE *stream, const xml_element *element, int depth)
{
    (void)fprintf(stream, "<%s", element->tag);
    for (int i = 0; i < element->attribute_count; i++) {
        (void)fprintf(stream, " %s=\"", element->attributes[i].name);
        for (const char *at = element->attributes[i].value; at && *at; at++)
            (void)fprintf(stream, strchr("<&\"", *at) ? "&#%d;" : "%c", *at);
        (void)fputc('"', stream);
    }
    if (!element->first_child || depth == MOST_WRITTEN_DEPTH)
        return fputs("/>\n", stream) >= 0 && !ferror(stream);
    (void)fputs(">\n", stream);
    XML_EACH_CHILD (child, element)
        if (!write_element(stream, child, depth + 1)) return false;
    return fprintf(stream, "</%s>\n", element->tag) >= 0 && !ferror(stream);
}

static size_t rewrite(mutation *job, char *input, size_t length, size_t room)
{
    char *text = arena_take_zeroed(job->memory, room + 1);
    if (!text) return 0;
    job->own = parse(job->memory, (file_text){memcpy(text, input, length), length});
    if (!job->own.count) return 0;
    change_tree(job);
    FILE *stream = fmemopen(text, room + 1, "w");
    if (!stream) return 0;
    const bool fits = write_element(stream, job->own.items[0], 0) && fflush(stream) == 0;
    const size_t written = (size_t)ftell(stream);
    (void)fclose(stream);
    if (!fits || written > room) return 0;
    memcpy(input, text, written);
    return written;
}

size_t mutate_xml(char *input, size_t length, size_t room, uint64_t *seed)
{
    arena memory = {0};
    const size_t written = rewrite(&(mutation){&memory, .seed = seed}, input, length, room);
    arena_free(&memory);
    return written;
}
