// Where a pad's markers lie on its gel, and the area that each stands for.
#ifndef SENSORS_PAD_MARKERS_H
#define SENSORS_PAD_MARKERS_H

#include "src/sensors/pad/model.h"

// `gel` is in its own frame.
pb_status pad_place_markers(pad_model *pad, const collider *gel, load_report *report);

#endif
