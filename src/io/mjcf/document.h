// A scene file and all that it includes, as one tree.
#ifndef IO_MJCF_DOCUMENT_H
#define IO_MJCF_DOCUMENT_H

#include "src/io/xml.h"

// Parses the file, or `given_text` in its place, and puts for each <include> the children of the
// included file's root. The tree lies in `memory`, its file names in the report's arena.
pb_status document_read(arena *memory, load_report *report, const char *path,
                        const char *given_text, xml_element **root);

#endif
