// A scene file and all that it includes, as one tree.
#ifndef IO_MJCF_DOCUMENT_H
#define IO_MJCF_DOCUMENT_H

#include "pullback/model.h"
#include "src/io/xml.h"

// Parses the file, or the options' text in its place, and puts for each <include> the children of
// the included file's root. A URDF is translated. The tree lies in `memory`, its file names in the
// report's arena. A scene that extends another adds to the options.
pb_status document_read(arena *memory, load_report *report, const char *path,
                        pb_load_options *options, xml_element **root);

// Replaces an included <robot> by a root whose children place it as the <include> says.
pb_status place_robot(arena *memory, load_report *report, const xml_element *include,
                      const char *package_path, xml_element **root);

#endif
