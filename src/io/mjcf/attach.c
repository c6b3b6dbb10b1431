// <attach> and <asset><model>. The model's elements keep their source, and with it their own
// compiler settings and classes.
#include "src/io/mjcf/expansion.h"
#include "src/io/mjcf/renaming.h"
#include "src/io/path.h"
#include "src/io/sources.h"

enum { ATTACHMENT_LIMIT = 10000, ATTACHMENT_DEPTH_LIMIT = 30 };

typedef struct {
    mjcf_reader *host;
    xml_element *element; // the <attach>
    xml_element *root;    // of the model
    mjcf_source *source;
    name_set all, taken;
} attachment;

// ---- Finding and opening the model

// A <model> with no name has that of its file's root, so the file must be read to know.
static pb_status open_if_named(mjcf_reader *reader, const xml_element *model, const char *wanted,
                               xml_element **root)
{
    attributes from = attributes_of(reader, model);
    const char *name = read_text(&from, "name"), *file = read_text(&from, "file");
    pass_over(&from, "content_type");
    require(&from, "file");
    TRY(attributes_end_leaf(&from));
    if (name && strcmp(name, wanted) != 0) return PB_OK;
    TRY(read_named_file(reader, model, file, false, root));
    if (!name) name = xml_value(*root, "model");
    if (!name || strcmp(name, wanted) != 0) *root = NULL;
    return PB_OK;
}

static pb_status open_model(attachment *job, const char *name)
{
    EACH_SECTION (section, job->host, "asset")
        XML_EACH_CHILD (model, section) {
            if (xml_is(model, "model")) TRY(open_if_named(job->host, model, name, &job->root));
            if (job->root) return PB_OK;
        }
    return element_error(job->host->report, job->element,
                         "unknown model \"%s\": no <model> in <asset> has that name", name);
}

static pb_status check_nesting(const attachment *job, expansion_totals *totals)
{
    load_report *report = job->host->report;
    int depth = 0;
    for (const mjcf_source *around = job->host->own; around; around = around->host, depth++)
        if (sources_are_one_file(report, job->root->file, around->root->file))
            return element_error(report, job->element, "attach cycle: \"%s\" would hold itself",
                                 around->root->file);
    if (depth > ATTACHMENT_DEPTH_LIMIT)
        return element_error(report, job->element, "models are attached more than %d deep",
                             ATTACHMENT_DEPTH_LIMIT);
    if (++totals->attachments > ATTACHMENT_LIMIT)
        return element_error(report, job->element, "more than %d models are attached",
                             ATTACHMENT_LIMIT);
    return PB_OK;
}

// Marks the elements that are the model's own, and counts them. Returns the greatest depth.
static int mark_source(const attachment *job, xml_element *element, int depth, size_t *count)
{
    const size_t weight = element_weight(element, xml_value(job->element, "prefix"));
    *count += element->source ? weight - 1 : weight;
    if (!element->source) element->source = job->source;
    int deepest = element->depth = depth;
    for (xml_element *child = element->first_child; child; child = child->next) {
        const int reached = mark_source(job, child, depth + 1, count);
        if (reached > deepest) deepest = reached;
    }
    return deepest;
}

static pb_status expand_model(attachment *job, expansion_totals *totals)
{
    const mjcf_reader *host = job->host;
    scene_description unused = {0};
    mjcf_reader inner = {.scratch = host->scratch,
                         .report = host->report,
                         .c_locale = host->c_locale,
                         .package_path = host->package_path,
                         .root = job->root,
                         .scene = &unused};
    TRY(open_source(&inner, host->own));
    TRY(refuse_settings(&inner, "an attached model"));
    TRY(expand_scene(&inner, totals));
    job->source = inner.own;
    size_t count = 0;
    if (mark_source(job, job->root, job->element->depth, &count) > XML_DEPTH_LIMIT)
        return element_error(host->report, job->element, "elements are nested more than %d deep",
                             XML_DEPTH_LIMIT);
    return admit_elements(job->host, job->element, count, totals);
}

// ---- Options, of which the host's hold

static bool has_attribute(const xml_element *element, xml_attribute wanted)
{
    const char *value = xml_value(element, wanted.name);
    return value && strcmp(value, wanted.value) == 0;
}

// The name of an attribute of an <option> or <flag> that the host does not have too, or NULL.
static const char *first_conflict(const mjcf_reader *host, const xml_element *element)
{
    for (int i = 0; i < element->attribute_count; i++) {
        bool is_shared = false;
        EACH_SECTION (option, host, "option") {
            if (xml_is(element, "option"))
                is_shared |= has_attribute(option, element->attributes[i]);
            else
                XML_EACH_CHILD (flag, option)
                    is_shared |= has_attribute(flag, element->attributes[i]);
        }
        if (!is_shared) return element->attributes[i].name;
    }
    const char *name = NULL;
    XML_EACH_CHILD (flag, element)
        if (!name) name = first_conflict(host, flag);
    return name;
}

static pb_status mention_options(const attachment *job)
{
    XML_EACH_CHILD (section, job->root) {
        const char *name = xml_is(section, "option") ? first_conflict(job->host, section) : NULL;
        if (!name) continue;
        if (job->host->compiler.merges_options)
            return element_unsupported(job->host->report, job->element,
                                       "merging the model's %s into the scene's options", name);
        return element_warning(job->host->report, job->element,
                               "the model's options, such as %s, give way to the scene's", name);
    }
    return PB_OK;
}

// ---- The part that is attached

static bool set_only_attribute(arena *memory, xml_element *element, const char *name,
                               const char *value)
{
    element->attributes = arena_copy(memory, &(xml_attribute){name, value}, sizeof(xml_attribute));
    element->attribute_count = element->attributes != NULL;
    return element->attributes;
}

// Moves the model's <worldbody> sections, as frames, into a body named "world".
static xml_element *gather_world(const attachment *job)
{
    xml_element *world = arena_copy(job->host->scratch, job->root, sizeof *world);
    if (!world || !set_only_attribute(job->host->scratch, world, "name", "world")) return NULL;
    world->tag = "body";
    world->first_child = NULL;
    for (xml_element **link = &job->root->first_child; *link;) {
        xml_element *section = *link;
        if (!xml_is(section, "worldbody")) {
            link = &section->next;
            continue;
        }
        *link = section->next;
        section->next = NULL;
        section->tag = "frame";
        adopt(world, section);
    }
    return world;
}

static xml_element *find_part(xml_element *element, const char *tag, const char *name)
{
    if (xml_is(element, tag) && has_attribute(element, (xml_attribute){"name", name}))
        return element;
    xml_element *found = NULL;
    for (xml_element *child = element->first_child; child && !found; child = child->next)
        found = find_part(child, tag, name);
    return found;
}

static const char *inherited_class(const xml_element *part)
{
    for (const xml_element *around = part->parent; around; around = around->parent) {
        const char *name = xml_value(around, "childclass");
        if (!name) name = xml_value(around, "class");
        if (name) return name;
    }
    return "main";
}

static bool has_joint_outside(const xml_element *element, const xml_element *part)
{
    if (element == part) return false;
    XML_EACH_CHILD (child, element)
        if (has_joint_outside(child, part)) return true;
    return xml_is(element, "joint") || xml_is(element, "freejoint");
}

// With no name, the part is all that the model's world holds.
static pb_status take_part(attachment *job, const char *tag, const char *name)
{
    arena *memory = job->host->scratch;
    xml_element *frame = job->element, *world = gather_world(job);
    if (!world) return error_no_memory(job->host->report->error);
    xml_element *part = name ? find_part(world, tag, name) : world;
    if (!part)
        return element_error(job->host->report, frame, "the model has no %s \"%s\"", tag, name);
    XML_EACH_CHILD (section, world) name_set_add_tree(&job->all, memory, section);
    job->source->lacks_joints = has_joint_outside(world, part);
    if (!set_only_attribute(memory, frame, "childclass", inherited_class(part)))
        return error_no_memory(job->host->report->error);
    frame->tag = "frame";
    frame->source = part->source;
    part->next = NULL;
    adopt(frame, name ? part : world->first_child);
    name_set_add_tree(&job->taken, memory, frame);
    return PB_OK;
}

// ---- The model's other sections

// As in MuJoCo, an element stays behind if something that it refers to does.
static void drop_dangling(attachment *job, xml_element *section)
{
    for (xml_element **link = &section->first_child; *link;) {
        xml_element *element = *link;
        name_set_add_member(&job->all, job->host->scratch, section->tag, element);
        if (count_references(element, &job->all, &job->taken) > 0) {
            job->source->lacks_actuators |= xml_is(section, "actuator");
            *link = element->next;
        } else {
            name_set_add_member(&job->taken, job->host->scratch, section->tag, element);
            link = &element->next;
        }
    }
}

// An asset that is named after its file gets that name written out, so that it takes the prefix.
static void name_after_file(arena *memory, xml_element *asset)
{
    const char *file = xml_value(asset, "file");
    if (!file || xml_value(asset, "name")) return;
    const char *base = path_file_name(file), *dot = strrchr(base, '.');
    const char *stem =
        arena_format(memory, "%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
    xml_attribute *longer = ARENA_ARRAY(memory, xml_attribute, asset->attribute_count + 1);
    if (!stem || !longer) return;
    memcpy(longer, asset->attributes, (size_t)asset->attribute_count * sizeof *longer);
    longer[asset->attribute_count++] = (xml_attribute){"name", stem};
    asset->attributes = longer;
}

static void take_sections(attachment *job, const renaming *rule)
{
    for (int i = 0; i < REFERRING_TAG_COUNT; i++)
        for (xml_element *section = job->root->first_child; section; section = section->next)
            if (xml_is(section, referring_tag(i))) drop_dangling(job, section);
    for (xml_element **link = &job->root->first_child; *link;) {
        xml_element *section = *link;
        if (word_index("default asset deformable keyframe " REFERRING_TAGS, section->tag, false) <
            0) {
            *link = section->next;
            continue;
        }
        for (xml_element *child = section->first_child; child; child = child->next)
            if (xml_is(section, "asset")) name_after_file(rule->memory, child);
        rename_tree(rule, section);
        link = &section->next;
    }
}

pb_status expand_attach(mjcf_reader *reader, xml_element *element, scene_expansion *whole)
{
    attributes from = attributes_of(reader, element);
    const char *model = read_text(&from, "model"), *prefix = read_text(&from, "prefix");
    const char *body = read_text(&from, "body"), *frame = read_text(&from, "frame");
    if (body && frame) attributes_fail(&from, "only one of body and frame may be given");
    attachment job = {.host = reader, .element = element};
    if (element->first_child && !element->first_child->parent) { // an included URDF's model
        job.root = element->first_child;
        element->first_child = NULL;
    }
    if (!job.root) require(&from, "model");
    TRY(attributes_end_leaf(&from));

    if (!job.root) TRY(open_model(&job, model));
    TRY(check_nesting(&job, whole->totals));
    TRY(mention_options(&job));
    TRY(expand_model(&job, whole->totals));
    TRY(take_part(&job, frame ? "frame" : "body", frame ? frame : body));
    const renaming rule = {reader->scratch, prefix ? prefix : "", "", &job.taken, true};
    take_sections(&job, &rule);
    add_sections(whole, job.root->first_child);
    rename_tree(&rule, element);
    return reader->scratch->failed ? error_no_memory(reader->report->error) : PB_OK;
}
