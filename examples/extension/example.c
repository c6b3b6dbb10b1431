// An extension with one force field and one material:
//   cc -O2 -shared -fPIC $(pkg-config --cflags pullback) *.c -o libexample.so -lm
#include "example.h"

PB_EXTENSION = {.size = sizeof(pb_extension),
                .forces = &penning_force,
                .force_count = 1,
                .materials = &yeoh_material,
                .material_count = 1};
