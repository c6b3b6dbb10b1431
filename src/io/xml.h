// XML as a plain tree of elements that know where they were written. Text between tags is not read.
#ifndef IO_XML_H
#define IO_XML_H

#include "src/base/report.h"
#include "src/io/text.h"

enum { XML_DEPTH_LIMIT = 2000, XML_ATTRIBUTE_LIMIT = 1000 };

typedef struct {
    const char *name, *value;
} xml_attribute;

typedef struct xml_element xml_element;
struct xml_element {
    const char *tag;
    const char *file;
    int line;  // of the tag's "<"
    int depth; // the number of elements around it, those of including files too
    xml_attribute *attributes;
    int attribute_count;
    const char *content;        // the document from the start tag's end on, if it was parsed
    struct mjcf_source *source; // the attached model that it is from, or NULL
    xml_element *parent, *first_child, *next;
};

#define XML_EACH_CHILD(child, element) \
    for (const xml_element *(child) = (element)->first_child; (child); (child) = (child)->next)

// Parses a document, in any encoding, whose root gets `depth`. Entities are refused, so nothing
// but the contents is ever read. The contents are changed; `file` is kept, not copied.
pb_status xml_parse(arena *memory, load_report *report, const char *file, file_text contents,
                    int depth, xml_element **root);

// NULL where the element has no such attribute.
const char *xml_value(const xml_element *element, const char *name);

static inline bool xml_is(const xml_element *element, const char *tag)
{
    return strcmp(element->tag, tag) == 0;
}

// The element's place. Its name is the tag.
static inline origin xml_origin(const xml_element *element)
{
    return (origin){element->tag, element->file, element->line};
}

#endif
