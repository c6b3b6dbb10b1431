// Colours, materials and the shapes that are only drawn. Looks never keep a scene from loading:
// what is wrong with them is passed over.
#include "src/io/mjcf/reader.h"

enum { FIRST_HIDDEN_GROUP = 3 };

// Whether an attribute is a list of that many numbers.
static bool read_quietly(const mjcf_reader *reader, const xml_element *element, const char *name,
                         int count, double *values)
{
    load_report silent = {.memory = reader->scratch};
    attributes from = {.report = &silent, .c_locale = reader->c_locale, .element = element};
    double read[4];
    if (read_numbers(&from, name, count, count, read) != count || from.status != PB_OK)
        return false;
    memcpy(values, read, (size_t)count * sizeof *read);
    return true;
}

void read_look_draft(const mjcf_reader *reader, const xml_element *element, look_draft *draft)
{
    if (read_quietly(reader, element, "rgba", 4, draft->color)) draft->has_color = true;
    double group;
    if (read_quietly(reader, element, "group", 1, &group))
        draft->is_hidden = group >= FIRST_HIDDEN_GROUP;
    const char *material = xml_value(element, "material");
    if (material) draft->material = *material ? material : NULL;
}

// A built-in texture counts as the colour that it has from afar.
static bool read_texture_color(const mjcf_reader *reader, const char *name, double *color)
{
    if (!name) return false;
    EACH_SECTION (section, reader, "asset")
        XML_EACH_CHILD (texture, section) {
            const char *own = xml_value(texture, "name"), *kind = xml_value(texture, "builtin");
            if (!xml_is(texture, "texture") || !own || !kind || strcmp(own, name) != 0) continue;
            double first[3] = {0.8, 0.8, 0.8}, second[3] = {0.5, 0.5, 0.5};
            (void)read_quietly(reader, texture, "rgb1", 3, first);
            (void)read_quietly(reader, texture, "rgb2", 3, second);
            const double share = strcmp(kind, "flat") == 0 ? 0 : 0.5;
            vec3_store(color, (1 - share) * vec3_load(first) + share * vec3_load(second));
            color[3] = 1;
            return true;
        }
    return false;
}

pb_status read_material(mjcf_reader *reader, const xml_element *element)
{
    const char *name = xml_value(element, "name"), *class_name = xml_value(element, "class");
    if (!name || names_find(&reader->names.materials, name)) return PB_OK;
    const mjcf_source *source = reader->source;
    const name_entry *class = class_name ? names_find(&source->class_names, class_name) : NULL;
    look_draft material = source->classes[class ? class->index : 0].material;
    read_look_draft(reader, element, &material);
    if (!material.has_color)
        material.has_color =
            read_texture_color(reader, xml_value(element, "texture"), material.color);
    const name_entry entry = {name, element, reader->material_count};
    APPEND_IN(reader, reader->scratch, reader->materials, reader->material_count, material);
    return names_add(&reader->names.materials, reader->scratch, entry)
               ? PB_OK
               : error_no_memory(reader->report->error);
}

// As in MuJoCo, a shape's own colour counts for more than its material's.
look *settle_look(mjcf_reader *reader, const look_draft *draft)
{
    const name_entry *material =
        draft->material ? names_find(&reader->names.materials, draft->material) : NULL;
    const look_draft *colored =
        material && !draft->has_color ? &reader->materials[material->index] : draft;
    look settled = {.has_color = colored->has_color, .is_hidden = draft->is_hidden};
    for (int i = 0; i < 4; i++) settled.color[i] = smaller(larger(colored->color[i], 0), 1);
    return arena_copy(reader->report->memory, &settled, sizeof settled);
}

static late_mesh *copy_for_later(arena *memory, const xml_element *element, const char *path)
{
    static const char *const kept[] = {"content_type", "vertex", "face", "refpos", "refquat"};
    enum { KEPT_COUNT = sizeof kept / sizeof *kept };
    late_mesh mesh = {.element = {.tag = "mesh",
                                  .file = element->file,
                                  .line = element->line,
                                  .attributes = ARENA_ARRAY(memory, xml_attribute, KEPT_COUNT)},
                      .path = path ? arena_format(memory, "%s", path) : NULL};
    for (int i = 0; i < KEPT_COUNT && !memory->failed; i++) {
        const char *value = xml_value(element, kept[i]);
        if (value)
            mesh.element.attributes[mesh.element.attribute_count++] =
                (xml_attribute){kept[i], arena_format(memory, "%s", value)};
    }
    return memory->failed ? NULL : arena_copy(memory, &mesh, sizeof mesh);
}

// Meshes that are one file as it stands share one note.
pb_status give_look_mesh(mjcf_reader *reader, const xml_element *element, const char *path,
                         const double *scale, look *to)
{
    const bool is_plain = path && !xml_value(element, "refpos") && !xml_value(element, "refquat");
    const char *key = is_plain ? path : arena_format(reader->scratch, "\n%p", (void *)element);
    if (!key) return error_no_memory(reader->report->error);
    memcpy(to->scale, scale, sizeof to->scale);
    const name_entry *earlier = names_find(&reader->names.late_meshes, key);
    to->mesh = earlier ? (const late_mesh *)earlier->element
                       : copy_for_later(reader->report->memory, element, path);
    if (earlier || (to->mesh && names_add(&reader->names.late_meshes, reader->scratch,
                                          (name_entry){key, &to->mesh->element, 0})))
        return PB_OK;
    return error_no_memory(reader->report->error);
}

pb_status read_visual(mjcf_reader *reader, const xml_element *element, surroundings around)
{
    attributes from = attributes_of(reader, element);
    geom_description visual = {.origin = xml_origin(element), .body = around.body};
    placement place = {.pose = POSE_IDENTITY};
    visual.type = read_keyword(&from, "type", GEOM_TYPE_WORDS, SHAPE_SPHERE);
    read_numbers(&from, "size", 1, 3, visual.size);
    read_pose(reader, &from, &place);
    TRY(from.status);
    pose_store(pose_compose(around.frame, place.pose), visual.pos, visual.quat);
    look_draft draft = {0};
    read_look_draft(reader, element, &draft);
    look *own = settle_look(reader, &draft);
    const char *file = xml_value(element, "file");
    const char *path = file ? locate_asset(reader, element, file) : NULL;
    if (!own || (file && !path)) return error_no_memory(reader->report->error);
    if (path) TRY(give_look_mesh(reader, element, path, visual.size, own));
    visual.look = own;
    APPEND(reader, reader->rigid->visuals, reader->rigid->visual_count, visual);
    return PB_OK;
}
