#include "src/io/mjcf/extension.h"

#include "src/io/mjcf/expansion.h"
#include "src/io/path.h"

const xml_element *extension_find(const xml_element *root)
{
    XML_EACH_CHILD (section, root)
        if (xml_is(section, "extends") && xml_is(root, "pullback")) return section;
    return NULL;
}

// The folders of a list are relative to the file that has it, and come after the caller's.
static const char *add_folders(arena *memory, const char *list, const char *file, const char *more)
{
    while (more && *(more += strspn(more, ":")) && !memory->failed) {
        const int length = (int)strcspn(more, ":");
        const char *folder = path_beside(memory, file, arena_format(memory, "%.*s", length, more));
        list = list && *list && folder ? arena_format(memory, "%s:%s", list, folder) : folder;
        more += length;
    }
    return list;
}

pb_status extension_read(load_report *report, const xml_element *element, const char **path,
                         pb_load_options *options)
{
    attributes from = {.report = report, .element = element};
    const char *file = read_text(&from, "file"), *folders = read_text(&from, "package_path");
    bool floating = false, lenient = false;
    read_boolean(&from, "floating", &floating);
    read_boolean(&from, "lenient", &lenient);
    require(&from, "file");
    TRY(attributes_end_leaf(&from));
    XML_EACH_CHILD (section, element->parent)
        if (xml_is(section, "extends") && section != element->parent->first_child)
            return element_error(report, section, "only the first element of a scene may be one");
    options->text = NULL;
    options->floating |= floating;
    options->lenient |= lenient;
    options->package_path =
        add_folders(report->memory, options->package_path, element->file, folders);
    *path = path_beside(report->memory, element->file, file);
    return report->memory->failed ? error_no_memory(report->error) : PB_OK;
}

pb_status extension_join(arena *memory, load_report *report, xml_element *root,
                         xml_element *original)
{
    attributes from = {.report = report, .element = root};
    const char *name = read_text(&from, "model");
    pass_over(&from, "version");
    TRY(attributes_end(&from));
    if (xml_is(original, "mujoco")) original->tag = "pullback";
    adopt(original, root->first_child->next);
    if (!name) return PB_OK;
    xml_attribute *renamed = ARENA_ARRAY(memory, xml_attribute, original->attribute_count + 1);
    if (!renamed) return error_no_memory(report->error);
    int count = 0;
    renamed[count++] = (xml_attribute){"model", name};
    for (int i = 0; i < original->attribute_count; i++)
        if (strcmp(original->attributes[i].name, "model") != 0)
            renamed[count++] = original->attributes[i];
    original->attributes = renamed;
    original->attribute_count = count;
    return PB_OK;
}
