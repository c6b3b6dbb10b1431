#include "src/io/mjcf/reader.h"

#include "src/io/mjcf/document.h"
#include "src/io/path.h"
#include "src/io/sources.h"

pb_status enter_source(mjcf_reader *reader, const xml_element *element)
{
    mjcf_source *source = reader->source = element->source ? element->source : reader->own;
    reader->compiler = source->compiler;
    if (source->class_count > 0) return PB_OK;
    if (!names_add(&source->class_names, reader->scratch, (name_entry){"main", source->root, 0}))
        return error_no_memory(reader->report->error);
    APPEND_IN(reader, reader->scratch, source->classes, source->class_count, built_in_class);
    return PB_OK;
}

void span_extend(span *run, int index)
{
    if (run->count == 0) run->first = index;
    run->count += run->first + run->count == index;
}

pb_status read_named_file(mjcf_reader *reader, const xml_element *element, const char *file,
                          bool floating, xml_element **root)
{
    const char *path = path_beside(reader->scratch, reader->root->file, file);
    if (path && !source_exists(reader->report, path))
        path = path_beside(reader->scratch, element->file, file);
    if (!path) return error_no_memory(reader->report->error);
    pb_load_options options = {.floating = floating, .package_path = reader->package_path};
    const bool lenient = reader->report->lenient;
    const pb_status status = document_read(reader->scratch, reader->report, path, &options, root);
    reader->report->lenient = lenient;
    if (status == PB_ERROR_FILE || status == PB_ERROR_ARGUMENT)
        error_prefix(reader->report->error, "%s:%d: ", element->file, element->line);
    return status;
}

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
        return element_error(reader->report, element, "the %s at %s:%d has the same name",
                             table == &reader->names.prefixes ? earlier->element->tag : kind,
                             earlier->element->file, earlier->element->line);
    const bool is_kept = names_add(table, reader->scratch, (name_entry){name, element, index});
    return is_kept ? PB_OK : error_no_memory(reader->report->error);
}

static bool names_a_pair(const char *name)
{
    for (matter a = 0; a < MATTER_COUNT; a++) {
        const size_t length = strlen(matter_word(a));
        if (strncmp(name, matter_word(a), length) == 0 && name[length] == '_')
            return word_index(MATTER_WORDS, name + length + 1, false) >= (int)a;
    }
    return false;
}

pb_status define_prefix(mjcf_reader *reader, const xml_element *element, int index, origin *where)
{
    const char *name = xml_value(element, "name");
    if (name && name[strcspn(name, "[],")])
        return element_error(reader->report, element,
                             "its name begins those of its fields, so leave out brackets and "
                             "commas");
    if (name && word_index("domain sap ipc thermal", name, false) >= 0)
        return element_error(reader->report, element, "the <%s> has that name: choose another",
                             name);
    if (name && names_a_pair(name))
        return element_error(reader->report, element,
                             "the fields of a <coupling pair> have that name: choose another");
    return define_entity(reader, &reader->names.prefixes, element->tag, index, element, where);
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
    const mjcf_source *source = reader->source;
    return &source
                ->classes[read_reference(from, "class", &source->class_names, "class", inherited)];
}

pb_status read_sections(mjcf_reader *reader, const char *section_tag, const char *tags,
                        element_reader *read)
{
    EACH_SECTION (section, reader, section_tag) {
        attributes from = attributes_of(reader, section);
        TRY(attributes_end(&from));
        XML_EACH_CHILD (element, section) {
            TRY(element_expect(reader->report, element, tags));
            TRY(enter_source(reader, element));
            TRY(read(reader, element));
        }
    }
    return enter_source(reader, reader->root);
}

bool any_nonzero(const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] != 0) return true;
    return false;
}
