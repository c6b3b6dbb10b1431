// <extends>: a scene that is another one, loaded as its main file, with more sections after it.
#ifndef IO_MJCF_EXTENSION_H
#define IO_MJCF_EXTENSION_H

#include "pullback/model.h"
#include "src/io/xml.h"

// The root's <extends>, or NULL.
const xml_element *extension_find(const xml_element *root);

// Gives the original's path, and adds the element's options to those of the caller.
pb_status extension_read(load_report *report, const xml_element *element, const char **path,
                         pb_load_options *options);

// Appends the other children of `root` to the original's tree, which becomes one of our format.
pb_status extension_join(arena *memory, load_report *report, xml_element *root,
                         xml_element *original);

#endif
