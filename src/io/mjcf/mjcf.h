// MJCF, and our own scenes in its grammar, with the meaning that MuJoCo 3.12 gives them.
#ifndef IO_MJCF_MJCF_H
#define IO_MJCF_MJCF_H

#include "pullback/model.h"
#include "src/engine/description.h"
#include "src/io/xml.h"

// Describes a tree with no includes left. Nothing in `scratch` is needed afterwards.
pb_status mjcf_read(arena *scratch, load_report *report, xml_element *root,
                    const pb_load_options *options, scene_description *scene);

#endif
