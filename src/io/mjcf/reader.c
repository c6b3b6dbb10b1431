#include "src/io/mjcf/reader.h"

pb_status define_entity(mjcf_reader *reader, name_table *table, const char *kind, int index,
                        const xml_element *element, origin *where)
{
    arena *memory = reader->report->memory;
    const char *name = xml_value(element, "name");
    const bool is_named = name && *name;
    *where = xml_origin(element);
    where->name =
        is_named ? arena_format(memory, "%s", name) : arena_format(memory, "%s#%d", kind, index);
    if (!where->name) return error_no_memory(reader->report->error);
    if (!is_named) return PB_OK;
    const name_entry *earlier = names_find(table, name);
    if (earlier)
        return element_error(reader->report, element, "the %s at %s:%d has the same name", kind,
                             earlier->element->file, earlier->element->line);
    const bool is_kept = names_add(table, reader->scratch, (name_entry){name, element, index});
    return is_kept ? PB_OK : error_no_memory(reader->report->error);
}

pb_status renumber_entity(mjcf_reader *reader, const name_table *table, const char *kind, int index,
                          origin *where)
{
    if (names_find(table, where->name)) return PB_OK;
    where->name = arena_format(reader->report->memory, "%s#%d", kind, index);
    return where->name ? PB_OK : error_no_memory(reader->report->error);
}

int read_reference(attributes *from, const char *name, const name_table *table, const char *kind,
                   int otherwise)
{
    const char *wanted = read_text(from, name);
    if (!wanted) return otherwise;
    const name_entry *found = names_find(table, wanted);
    if (found) return found->index;
    suggestion nearest = {.given = wanted};
    suggest_from_table(&nearest, table);
    attributes_fail(from, "unknown %s \"%s\"%s", kind, wanted, nearest.advice);
    return otherwise;
}

const default_class *read_class(const mjcf_reader *reader, attributes *from, int inherited)
{
    pass_over(from, "name");
    return &reader->classes[read_reference(from, "class", &reader->names.classes, "class",
                                           inherited)];
}

pb_status read_sections(mjcf_reader *reader, const char *section_tag, const char *tags,
                        element_reader *read)
{
    EACH_SECTION (section, reader, section_tag) {
        attributes from = attributes_of(reader, section);
        TRY(attributes_end(&from));
        XML_EACH_CHILD (element, section) {
            TRY(element_expect(reader->report, element, tags));
            TRY(read(reader, element));
        }
    }
    return PB_OK;
}

bool any_nonzero(const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] != 0) return true;
    return false;
}
