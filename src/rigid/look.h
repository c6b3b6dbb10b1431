// How a shape is drawn. No step reads any of this.
#ifndef RIGID_LOOK_H
#define RIGID_LOOK_H

#include <stdbool.h>

// A reader's note of where a mesh is, so that it is opened only when something draws it.
typedef struct late_mesh late_mesh;

typedef struct {
    bool has_color;
    double color[4];       // red, green, blue and opacity, from 0 to 1
    bool is_hidden;        // it is drawn only among the shapes that collide
    const late_mesh *mesh; // or NULL
    double scale[3];       // of the mesh
} look;

#endif
