#include "src/io/xml.h"

#include <errno.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <limits.h>

typedef struct {
    arena *memory;
    load_report *report;
    const char *file, *document;
    xmlParserCtxt *parser;
    int depth;
    xml_element *root, *open; // `open` is the innermost element whose end is still to come
    xml_element **link;       // where the next element goes
    pb_status status;
} tree_builder;

// libxml2 must be set up once before threads use it.
__attribute__((constructor)) static void prepare_library(void)
{
    xmlInitParser();
}

static void blank(char *from, const char *to)
{
    for (; from < to; from++)
        if (*from != '\n') *from = ' ';
}

// Scene files are often not quite XML: their comments hold "--", or come before the declaration.
// Comments and declarations mean nothing here, so they become spaces, and lines keep their numbers.
static void blank_remarks(char *document)
{
    static const struct {
        const char *start, *end;
    } remarks[] = {{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}};
    for (char *at = document; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n') *at = '\n';
    for (char *at = document; (at = strchr(at, '<')); at++)
        for (size_t i = 0; i < sizeof remarks / sizeof *remarks; i++) {
            const size_t length = strlen(remarks[i].start);
            if (strncmp(at, remarks[i].start, length) != 0) continue;
            const char *end = strstr(at + length, remarks[i].end);
            if (!end) return;
            blank(at, end + strlen(remarks[i].end));
        }
}

// libxml2 compares each attribute with all before it. Gives the line of a tag with too many, or 0.
static int find_crowded_tag(const char *document)
{
    int line = 1, count = 0;
    for (const char *at = document; *(at += strcspn(at, "<=\n")); at++) {
        if (*at == '\n') line++;
        if (*at == '<') count = 0;
        if (*at != '=') continue;
        const char next = at[1 + strspn(at + 1, " \t\r\n")];
        if ((next == '"' || next == '\'') && ++count > XML_ATTRIBUTE_LIMIT) return line;
    }
    return 0;
}

// The parser stands at the end of a start tag, which may span lines and cannot hold a "<".
static int line_of_tag(const xmlParserInput *input)
{
    int line = input->line;
    for (const xmlChar *at = input->cur; at > input->base && at[-1] != '<'; at--)
        line -= at[-1] == '\n';
    return line;
}

static char *qualified_name(arena *memory, const xmlChar *prefix, const xmlChar *name)
{
    return arena_format(memory, "%s%s%s", prefix ? (const char *)prefix : "", prefix ? ":" : "",
                        (const char *)name);
}

// libxml2 gives five pointers for each attribute: name, prefix, namespace, value, value's end.
static void copy_attributes(arena *memory, xml_element *element, const xmlChar **given, int count)
{
    element->attributes = ARENA_ARRAY(memory, xml_attribute, count);
    for (; count > 0 && element->attributes; count--, given += 5) {
        if (given[1] && strcmp((const char *)given[1], "xsi") == 0) continue; // hints for editors
        element->attributes[element->attribute_count++] = (xml_attribute){
            qualified_name(memory, given[1], given[0]),
            arena_format(memory, "%.*s", (int)(given[4] - given[3]), (const char *)given[3])};
    }
}

static void stop(tree_builder *builder, pb_status status)
{
    builder->status = status;
    xmlStopParser(builder->parser);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    tree_builder *builder = context;
    if (builder->status != PB_OK) return;
    xml_element *element = ARENA_ARRAY(builder->memory, xml_element, 1);
    if (element) {
        *element =
            (xml_element){.tag = qualified_name(builder->memory, prefix, name),
                          .file = builder->file,
                          .line = line_of_tag(builder->parser->input),
                          .depth = builder->depth++,
                          .content = builder->document + xmlByteConsumed(builder->parser) + 1,
                          .parent = builder->open};
        copy_attributes(builder->memory, element, attributes, attribute_count);
    }
    if (!element || builder->memory->failed) {
        stop(builder, error_no_memory(builder->report->error));
    } else if (element->depth >= XML_DEPTH_LIMIT) {
        stop(builder, report_error(builder->report, xml_origin(element),
                                   "elements are nested more than %d deep", XML_DEPTH_LIMIT));
    } else {
        *builder->link = builder->open = element;
        builder->link = &element->first_child;
    }
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    tree_builder *builder = context;
    if (builder->status != PB_OK) return;
    builder->link = &builder->open->next;
    builder->open = builder->open->parent;
    builder->depth--;
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    tree_builder *builder = context;
    if (builder->status != PB_OK) return;
    const origin where = {.file = builder->file, .line = builder->parser->input->line};
    stop(builder, report_error(builder->report, where,
                               "the entity \"%s\" is declared, but XML entities are not read: "
                               "write its text out, or use <include>",
                               (const char *)name));
}

// Keeps the first error. The second parameter is const in some versions of libxml2 only.
static void on_error(void *context, const xmlError *error)
{
    tree_builder *builder = context;
    const bool matters = error->level == XML_ERR_FATAL || error->code == XML_WAR_UNDECLARED_ENTITY;
    if (builder->status != PB_OK || !matters) return;
    if (error->code == XML_ERR_NO_MEMORY || !error->message) {
        builder->status = error_no_memory(builder->report->error);
        return;
    }
    builder->status =
        report_error(builder->report, ((origin){.file = builder->file, .line = error->line}),
                     "malformed XML: %.*s", (int)strcspn(error->message, "\n"), error->message);
}

static pb_status build_tree(tree_builder *builder, file_text contents)
{
    xmlParserCtxt *parser = xmlCreateMemoryParserCtxt(contents.bytes, (int)contents.length);
    if (!parser) return error_no_memory(builder->report->error);
    // HUGE lifts the limit on depth. NOENT resolves "&amp;": no other kind of entity can exist.
    (void)xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOENT);
    *parser->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                   .startElementNs = on_start,
                                   .endElementNs = on_end,
                                   .entityDecl = on_entity,
                                   .serror = (xmlStructuredErrorFunc)on_error};
    parser->userData = builder;
    builder->parser = parser;
    builder->document = contents.bytes;
    (void)xmlParseDocument(parser);
    if (parser->myDoc) xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
    if (builder->status == PB_OK && (!builder->root || builder->open))
        return error_no_memory(builder->report->error); // the only failure that is not announced
    return builder->status;
}

pb_status xml_parse(arena *memory, load_report *report, const char *file, file_text contents,
                    int depth, xml_element **root)
{
    const origin whole = {.file = file};
    const int failure = text_decode_xml(memory, &contents);
    if (failure == ENOMEM) return error_no_memory(report->error);
    if (failure || contents.length > INT_MAX)
        return report_error(report, whole, "malformed XML: this is not a text file");
    blank_remarks(contents.bytes);
    if (strspn(contents.bytes, " \t\n\r") == contents.length)
        return report_error(report, whole, "malformed XML: the file is empty");
    const origin crowded = {.file = file, .line = find_crowded_tag(contents.bytes)};
    if (crowded.line)
        return report_error(report, crowded, "an element has more than %d attributes",
                            XML_ATTRIBUTE_LIMIT);
    tree_builder builder = {.memory = memory, .report = report, .file = file, .depth = depth};
    builder.link = &builder.root;
    TRY(build_tree(&builder, contents));
    *root = builder.root;
    return PB_OK;
}

const char *xml_value(const xml_element *element, const char *name)
{
    for (int i = 0; i < element->attribute_count; i++)
        if (strcmp(element->attributes[i].name, name) == 0) return element->attributes[i].value;
    return NULL;
}
