// The surface of a liquid, from its particles: a closed mesh of triangles, for display. It has no
// gradient.
#ifndef PULLBACK_SURFACE_H
#define PULLBACK_SURFACE_H

#include "pullback/distance.h"

PB_BEGIN

typedef struct {
    size_t size;
    bool isotropic; // round kernels, and not those that follow the particles
    double cell;    // [m] of the grid; 0 is half the spacing
    double spacing; // [m] the cube root of a particle's volume; 0 finds it
    double radius;  // [m] of a kernel in the bulk; 0 is twice the spacing
    double level;   // of the field, which is 1 in the bulk; 0 is 0.1, or 0.5 if isotropic
    int threads;    // 0 is OpenMP's default
} pb_surface_options;

typedef struct {
    size_t size;
    const double *vertices, *normals; // three numbers each: [m], and outward of length 1
    const int *triangles;             // three vertices each, anticlockwise from outside
    size_t vertex_count, triangle_count;
    double spacing; // [m] as given, or as estimated
} pb_surface;

// No particles give an empty surface.
PB_API pb_surface *pb_surface_new(pb_points particles, const pb_surface_options *options,
                                  pb_error *error);
PB_API void pb_surface_free(pb_surface *surface);

// The path ends in .obj, .ply, .vtk or .vtu. The surface may also be one that the caller filled in.
PB_API pb_status pb_surface_save(const pb_surface *surface, const char *path, pb_error *error);

PB_END

#endif
