// From what a body and its children say to one value of a property, or one for each cell or vertex.
#include "src/io/asset/numbers.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/traits.h"

bool is_paint(const xml_element *element)
{
    const char *combine = xml_is(element, "shape") ? xml_value(element, "combine") : NULL;
    return xml_is(element, "paint") || (combine && strcmp(combine, "paint") == 0);
}

bool lists_word(const xml_element *element, const char *attribute, const char *name)
{
    const char *list = xml_value(element, attribute);
    for (listed_word word; take_word(&list, &word);)
        if (strcmp(word.text, name) == 0) return true;
    return false;
}

bool child_gives_value(const xml_element *child, const char *name)
{
    if (xml_is(child, "values")) return lists_word(child, "of", name);
    return (is_paint(child) || word_index(MESH_SOURCE_TAGS, child->tag, false) >= 0) &&
           xml_value(child, name);
}

const xml_element *find_value_giver(const mesh_body *body, const char *name)
{
    const xml_element *own = body->element;
    if (xml_value(own, name) || lists_word(own, "per_element", name) ||
        lists_word(own, "per_vertex", name))
        return own;
    XML_EACH_CHILD (child, own)
        if (child_gives_value(child, name)) return child;
    return NULL;
}

static pb_status select_painted(mesh_body *body, const xml_element *child, selection_kind kind,
                                selection *chosen)
{
    attributes from = attributes_of(body->reader, child);
    pass_over(&from, xml_is(child, "shape") ? "name combine" : "name");
    pass_over(&from, body->value_names);
    TRY(read_selection(body, &from, kind, chosen));
    return attributes_end_leaf(&from);
}

pb_status check_value_children(mesh_body *body)
{
    XML_EACH_CHILD (child, body->element) {
        attributes from = attributes_of(body->reader, child);
        if (xml_is(child, "values")) {
            read_keyword(&from, "of", body->value_names, 0);
            pass_over(&from, "file column");
            require(&from, "of file");
            TRY(attributes_end_leaf(&from));
        }
        bool has_value = !is_paint(child);
        for (int i = 0; i < child->attribute_count; i++)
            has_value |= word_index(body->value_names, child->attributes[i].name, false) >= 0;
        if (has_value) continue;
        TRY(select_painted(body, child, SELECT_CELLS, &(selection){0}));
        return element_error(from.report, child, "it paints nothing: give it any of: %s",
                             body->value_names);
    }
    return PB_OK;
}

pb_status select_valued(mesh_body *body, const xml_element *child, selection_kind kind,
                        selection *chosen)
{
    if (is_paint(child)) return select_painted(body, child, kind, chosen);
    const int *sources = kind == SELECT_CELLS ? body->cell_sources : body->vertex_sources;
    const int count = kind == SELECT_CELLS ? body->mesh.cell_count : body->mesh.vertex_count;
    const bool is_all = xml_is(child, "values");
    *chosen = (selection){0};
    for (int i = 0; i < count; i++)
        if (is_all || body->sources[sources[i]] == child)
            APPEND_IN(body->reader, body->reader->scratch, chosen->indices, chosen->count, i);
    chosen->place_count = chosen->count;
    return PB_OK;
}

typedef struct {
    mesh_body *body;
    trait_rules rules;
    selection_kind kind;
    const char *things;
    mesh_values *values;
} gathering;

static pb_status read_value_file(const gathering *job, const xml_element *element, int count,
                                 trait *given)
{
    mjcf_reader *reader = job->body->reader;
    const property_info *info = job->rules.info;
    const char *column = xml_value(element, "column");
    asset_file file = {.memory = reader->scratch,
                       .report = reader->report,
                       .element = element,
                       .path = locate_asset(reader, element, xml_value(element, "file"))};
    if (!file.path) return error_no_memory(reader->report->error);
    size_t rows;
    TRY(numbers_read(
        &file, (number_request){column ? column : info->name, column, info->unit, info->width},
        &given->numbers, &rows));
    given->is_list = true;
    if (rows == (size_t)count) return PB_OK;
    return asset_error(&file, "has %zu values, but the body has %d %s", rows, count, job->things);
}

static pb_status apply_values(const gathering *job, const xml_element *element)
{
    const property_info *info = job->rules.info;
    const size_t width = (size_t)info->width;
    attributes from = attributes_of(job->body->reader, element);
    selection chosen;
    trait given = {0};
    TRY(select_valued(job->body, element, job->kind, &chosen));
    if (xml_is(element, "values"))
        TRY(read_value_file(job, element, chosen.count, &given));
    else
        given = read_trait(job->body->reader, &from, info->name, info->width, chosen.place_count,
                           job->things);
    if (!given.numbers) return from.status;
    settle_trait(&from, job->rules, given.numbers, given.is_list ? chosen.place_count : 1);
    for (size_t i = 0; i < (size_t)chosen.count; i++)
        memcpy(job->values->numbers + width * (size_t)chosen.indices[i],
               given.numbers + width * selection_place(&chosen, given.is_list, i),
               width * sizeof(double));
    return from.status;
}

// Starts with the body's own attribute, or else with the default.
static pb_status start_values(const gathering *job, int count, bool is_each)
{
    const mesh_body *body = job->body;
    const property_info *info = job->rules.info;
    attributes from = attributes_of(body->reader, body->element);
    double usual[3] = {info->usual[0], info->usual[1], info->usual[2]};
    trait own = read_trait(body->reader, &from, info->name, info->width, count, job->things);
    if (own.numbers)
        settle_trait(&from, job->rules, own.numbers, own.is_list ? count : 1);
    else if (job->rules.frame)
        vec3_store(usual, pose_turn(body->frame, vec3_load(usual)));
    TRY(from.status);
    const size_t width = (size_t)info->width, rows = is_each || own.is_list ? (size_t)count : 1;
    double *numbers = ARENA_ARRAY(from.report->memory, double, rows *width);
    if (!numbers) return error_no_memory(from.report->error);
    for (size_t i = 0; i < rows * width; i++)
        numbers[i] = own.numbers ? own.numbers[own.is_list ? i : i % width] : usual[i % width];
    *job->values = (mesh_values){numbers, is_each || own.is_list};
    return PB_OK;
}

pb_status read_mesh_values(mesh_body *body, const property_info *info, unsigned rules,
                           mesh_values *values)
{
    const bool of_vertices = rules & VALUES_OF_VERTICES;
    const gathering job = {
        body,
        {info, 1, rules & VALUES_POSITIVE, rules & VALUES_DIRECTION ? &body->frame : NULL},
        of_vertices ? SELECT_VERTICES : SELECT_CELLS,
        of_vertices ? "vertices" : "elements",
        values};
    const char *const lists[] = {"per_element", "per_vertex"};
    if (lists_word(body->element, lists[!of_vertices], info->name))
        return element_error(body->reader->report, body->element,
                             "%s has \"%s\", which belongs to %s: move it to %s",
                             lists[!of_vertices], info->name, job.things, lists[of_vertices]);
    bool is_each = lists_word(body->element, lists[of_vertices], info->name);
    XML_EACH_CHILD (child, body->element) is_each |= child_gives_value(child, info->name);
    TRY(start_values(&job, of_vertices ? body->mesh.vertex_count : body->mesh.cell_count, is_each));
    XML_EACH_CHILD (child, body->element)
        if (child_gives_value(child, info->name)) TRY(apply_values(&job, child));
    return PB_OK;
}
