#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <pullback/extension.h>

extern const pb_force penning_force;
extern const pb_material yeoh_material;

#endif
