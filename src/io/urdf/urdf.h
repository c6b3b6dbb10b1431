// URDF, read by translating it into MJCF.
#ifndef IO_URDF_URDF_H
#define IO_URDF_URDF_H

#include "src/io/xml.h"

// The element that a <visual> becomes. No file can hold this tag.
#define VISUAL_TAG "(visual)"

typedef struct {
    bool floating;            // the base is free, not fixed to the world
    const char *package_path; // folders with colons between them, or NULL
} urdf_options;

// Replaces a <robot> by a <mujoco> that means the same. Each new element has the file and line of
// the one that it was made from.
pb_status urdf_translate(arena *memory, load_report *report, urdf_options options,
                         xml_element **root);

#endif
