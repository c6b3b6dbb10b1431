// The shapes that a pad tracks, and their samples, from the file's geoms.
#ifndef SENSORS_PAD_LAYOUT_H
#define SENSORS_PAD_LAYOUT_H

#include "src/sensors/pad/model.h"

pb_status pad_lay_out(pad_model *pad, const rigid_model *rigid, load_report *report);

#endif
