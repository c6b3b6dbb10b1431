// <set>: values for entries of fields. The names are looked up once the model has its fields.
#include "src/io/mjcf/reader.h"
#include "src/io/sources.h"

// An unnamed entity is labelled by its number, which a scene around this one may have changed.
static bool may_be_renumbered(const mjcf_reader *reader, const xml_element *element,
                              const char *entries)
{
    const model_sources *sources = reader->report->sources;
    if (!sources || !strchr(entries, '#') || strcmp(element->file, sources->path) == 0)
        return false;
    XML_EACH_CHILD (section, reader->root)
        if (xml_is(section, "worldbody") && strcmp(section->file, sources->path) == 0) return true;
    return false;
}

static pb_status read_setting(mjcf_reader *reader, const xml_element *element)
{
    arena *memory = reader->report->memory;
    attributes from = attributes_of(reader, element);
    const char *entries = read_text(&from, "entries");
    double *values;
    const int count = read_many_numbers(&from, memory, "value", &values);
    require(&from, "entries value");
    TRY(attributes_end_leaf(&from));
    if (may_be_renumbered(reader, element, entries))
        TRY(element_warning(reader->report, element,
                            "%.200s goes by a number that the outer scene's bodies may have "
                            "changed: give the entity a name",
                            entries));
    const setting_description setting = {xml_origin(element), arena_format(memory, "%s", entries),
                                         values, (size_t)count};
    if (!setting.entries) return error_no_memory(reader->report->error);
    APPEND(reader, reader->scene->settings, reader->scene->setting_count, setting);
    return PB_OK;
}

pb_status read_settings(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "set") TRY(read_setting(reader, element));
    return PB_OK;
}

pb_status refuse_settings(const mjcf_reader *reader, const char *kind)
{
    EACH_SECTION (element, reader, "set")
        TRY(element_unsupported(reader->report, element,
                                "setting a field in %s, and not in the scene that holds it,",
                                kind));
    XML_EACH_CHILD (element, reader->root)
        if (word_index(PHYSICS_TAGS, element->tag, false) >= 0 && !xml_is(element, "ghost"))
            TRY(element_unsupported(reader->report, element,
                                    "<%s> in %s, and not in the scene that holds it or a file "
                                    "that the scene includes,",
                                    element->tag, kind));
    return PB_OK;
}
