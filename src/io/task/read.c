// The grammar of a task's file. What needs the scene is checked later, for all tasks alike.
#include <errno.h>

#include "src/io/attributes.h"
#include "src/io/path.h"
#include "src/io/task/task.h"

typedef struct {
    arena *memory;
    load_report report;
    locale_t c_locale;
    task_description *task;
    pb_override *overrides;
} task_reader;

static attributes attributes_at(task_reader *reader, const xml_element *element)
{
    return (attributes){
        .report = &reader->report, .c_locale = reader->c_locale, .element = element};
}

static const char *place_of(const task_reader *reader, const xml_element *element)
{
    const char *name = xml_value(element, "name");
    if (!name)
        return arena_format(reader->memory, "%s:%d: %s", element->file, element->line,
                            element->tag);
    return arena_format(reader->memory, "%s:%d: %s \"%.80s\"", element->file, element->line,
                        element->tag, name);
}

static pb_numbers read_list(task_reader *reader, attributes *from, const char *name)
{
    double *values = NULL;
    const int count = read_many_numbers(from, reader->memory, name, &values);
    if (count == 0 && xml_value(from->element, name)) attributes_fail(from, "%s is empty", name);
    return (pb_numbers){values, (size_t)count, 0};
}

static const char *read_path(const task_reader *reader, attributes *from)
{
    return path_beside(reader->memory, from->element->file, read_text(from, "file"));
}

// Zero would stand for the default, which is not what it says.
static double read_positive(attributes *from, const char *name)
{
    double value = 0;
    if (read_number(from, name, &value) && value <= 0)
        attributes_fail(from, "%s must be above zero", name);
    return value;
}

static int read_count(attributes *from, const char *name)
{
    int value = 0;
    if (read_integer(from, name, &value) && value < 1)
        attributes_fail(from, "%s must be at least 1", name);
    return value;
}

static pb_status read_setting(task_reader *reader, const xml_element *element)
{
    attributes from = attributes_at(reader, element);
    task_setting setting = {.place = place_of(reader, element)};
    setting.given.entries = read_text(&from, "entries");
    setting.given.value = read_list(reader, &from, "value");
    require(&from, "entries value");
    TRY(attributes_end_leaf(&from));
    task_description *task = reader->task;
    TASK_APPEND(reader->memory, task->settings, task->setting_count, setting, reader->report.error);
    return PB_OK;
}

// The scene's own reader knows the names and their values.
static pb_status read_overrides(task_reader *reader, const xml_element *element)
{
    pb_load_options *load = &reader->task->load;
    for (int i = 0; i < element->attribute_count; i++) {
        const pb_override given = {element->attributes[i].name, element->attributes[i].value};
        TASK_APPEND(reader->memory, reader->overrides, load->override_count, given,
                    reader->report.error);
        load->overrides = reader->overrides;
    }
    return element->first_child ? element_expect(&reader->report, element->first_child, "") : PB_OK;
}

static pb_status read_scene(task_reader *reader, const xml_element *element)
{
    task_description *task = reader->task;
    attributes from = attributes_at(reader, element);
    task->scene_place = task->keyframe_place = place_of(reader, element);
    task->scene = read_path(reader, &from);
    task->options.keyframe = read_text(&from, "keyframe");
    read_boolean(&from, "lenient", &task->load.lenient);
    read_boolean(&from, "floating", &task->load.floating);
    require(&from, "file");
    TRY(attributes_end(&from));
    XML_EACH_CHILD (child, element) {
        TRY(element_expect(&reader->report, child, "option set"));
        TRY(xml_is(child, "set") ? read_setting(reader, child) : read_overrides(reader, child));
    }
    return PB_OK;
}

static pb_status read_horizon(task_reader *reader, const xml_element *element)
{
    attributes from = attributes_at(reader, element);
    reader->task->horizon_place = place_of(reader, element);
    reader->task->options.steps = read_count(&from, "steps");
    reader->task->options.duration = read_positive(&from, "duration");
    return attributes_end_leaf(&from);
}

static pb_status read_variable(task_reader *reader, const xml_element *element)
{
    attributes from = attributes_at(reader, element);
    task_variable variable = {.place = place_of(reader, element)};
    pb_variable *given = &variable.given;
    given->entries = read_text(&from, "entries");
    given->knots = read_count(&from, "knots");
    given->spline = read_keyword(&from, "spline", "linear hold cubic", PB_SPLINE_LINEAR);
    given->lower = read_list(reader, &from, "lower");
    given->upper = read_list(reader, &from, "upper");
    given->scale = read_list(reader, &from, "scale");
    given->guess = read_list(reader, &from, "guess");
    given->file = read_path(reader, &from);
    require(&from, xml_value(element, "spline") ? "entries knots" : "entries");
    TRY(attributes_end_leaf(&from));
    task_description *task = reader->task;
    TASK_APPEND(reader->memory, task->variables, task->variable_count, variable,
                reader->report.error);
    return PB_OK;
}

static pb_status read_cost(task_reader *reader, const xml_element *element)
{
    attributes from = attributes_at(reader, element);
    task_cost cost = {.place = place_of(reader, element)};
    pb_cost *given = &cost.given;
    given->name = read_text(&from, "name");
    given->entries = read_text(&from, "entries");
    given->relative_to = read_text(&from, "relative_to");
    given->weight = read_list(reader, &from, "weight");
    given->target = read_list(reader, &from, "target");
    given->keyframe = read_text(&from, "keyframe");
    given->file = read_path(reader, &from);
    given->columns = read_text(&from, "columns");
    (void)read_amount(&from, "start", &given->start);
    given->end = read_positive(&from, "end");
    given->at = read_list(reader, &from, "at");
    read_boolean(&from, "final", &given->final);
    given->lower = read_list(reader, &from, "lower");
    given->upper = read_list(reader, &from, "upper");
    given->huber = read_positive(&from, "huber");
    (void)read_integer(&from, "derivative", &given->derivative);
    require(&from, "entries");
    TRY(attributes_end_leaf(&from));
    task_description *task = reader->task;
    TASK_APPEND(reader->memory, task->costs, task->cost_count, cost, reader->report.error);
    return PB_OK;
}

static pb_status read_search(task_reader *reader, const xml_element *element)
{
    attributes from = attributes_at(reader, element);
    pb_optimize_options *options = &reader->task->options;
    reader->task->search_place = place_of(reader, element);
    options->method = PB_METHOD_LBFGS + read_keyword(&from, "method", METHOD_WORDS, 0);
    options->iterations = read_count(&from, "iterations");
    options->tolerance = read_positive(&from, "tolerance");
    options->learning_rate = read_positive(&from, "learning_rate");
    options->starts = read_count(&from, "starts");
    options->spread = read_positive(&from, "spread");
    options->samples = read_count(&from, "samples");
    options->noise = read_positive(&from, "noise");
    int seed = 0;
    (void)read_integer(&from, "seed", &seed);
    options->seed = (unsigned)seed;
    options->softening = read_list(reader, &from, "softening");
    options->lookahead = read_positive(&from, "lookahead");
    options->clip = read_positive(&from, "clip");
    options->truncate = read_count(&from, "truncate");
    return attributes_end_leaf(&from);
}

static pb_status read_part(task_reader *reader, const xml_element *element)
{
    static const char tags[] = "scene horizon search variable cost";
    static pb_status (*const readers[])(task_reader *, const xml_element *) = {
        read_scene, read_horizon, read_search, read_variable, read_cost};
    TRY(element_expect(&reader->report, element, tags));
    if (word_index("scene horizon search", element->tag, false) >= 0)
        for (const xml_element *other = element->parent->first_child; other != element;
             other = other->next)
            if (xml_is(other, element->tag))
                return element_error(&reader->report, element, "line %d has one already",
                                     other->line);
    return readers[word_index(tags, element->tag, false)](reader, element);
}

static pb_status read_root(task_reader *reader, const xml_element *root)
{
    load_report *report = &reader->report;
    if (!xml_is(root, "task"))
        return report_error(report, xml_origin(root), "the root element is <%.80s>, not <task>%s",
                            root->tag,
                            word_index("mujoco pullback robot", root->tag, false) < 0
                                ? ""
                                : ": this is a scene, which a task names in <scene file=\"...\"/>");
    attributes from = attributes_at(reader, root);
    const char *version = read_text(&from, "version"), *name = read_text(&from, "name");
    if (!version || strcmp(version, "1") != 0)
        return report_error(report, xml_origin(root),
                            "the version is %s%.20s, but this pullback reads <task version=\"1\">",
                            version ? "" : "missing", version ? version : "");
    TRY(attributes_end(&from));
    reader->task->name = name && *name ? name : path_stem(reader->memory, root->file);
    reader->task->place = place_of(reader, root);
    XML_EACH_CHILD (element, root) TRY(read_part(reader, element));
    return reader->memory->failed ? error_no_memory(report->error) : PB_OK;
}

pb_status task_read(arena *memory, const char *path, task_description *task, pb_error *error)
{
    *task = (task_description){0};
    file_text contents;
    const int failure = text_read_file(memory, path, &contents);
    if (failure == ENOMEM) return error_no_memory(error);
    if (failure)
        return error_set(error, PB_ERROR_FILE, "%s: cannot be read: %s", path,
                         text_failure_reason(failure).text);
    task_reader reader = {
        .memory = memory, .report = {.memory = memory, .error = error}, .task = task};
    xml_element *root;
    pb_status status = xml_parse(memory, &reader.report, path, contents, 0, &root);
    if (status == PB_OK) {
        reader.c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
        if (!reader.c_locale) return error_no_memory(error);
        status = read_root(&reader, root);
        freelocale(reader.c_locale);
    }
    if (status == PB_ERROR_SCENE) status = error->status = PB_ERROR_ARGUMENT;
    return status;
}
