// A pad's markers, and the geoms that it tracks with their samples. All is in the gel's frame.
#ifndef SENSORS_PAD_MODEL_H
#define SENSORS_PAD_MODEL_H

#include "src/geometry/surface_sample.h"
#include "src/math/fourier.h"
#include "src/rigid/model.h"
#include "src/sensors/pad/description.h"
#include "src/sensors/pad/layer.h"

#define PAD_UNIT_DEPTH 1e-3     // H0 [m]
#define PAD_ANCHOR_DEPTH 1e-5   // [m] a sample this deep takes hold
#define PAD_RELEASE_HEIGHT 1e-4 // [m] and this far outside lets go

typedef struct {
    vec3 position, normal;
    double area; // [m^2]
} pad_marker;

typedef struct {
    int geom;
    const solid_mesh *solid; // of a mesh
    int first_sample, sample_end;
} pad_shape;

enum { PAD_DISPLACEMENT, PAD_DEPTH, PAD_MARKERS, PAD_OUTPUT_COUNT };

typedef struct {
    const pad_description *description;
    pad_shape gel, *shapes;
    int shape_count;
    pad_marker *markers;
    surface_sample *samples;
    int marker_count, sample_count;
    bool is_flat;             // the gel is a box, and the markers are on its top
    double spacing;           // b [m]
    double radius;            // [m] of the markers about the gel's position
    const layer_table *layer; // where it has a thickness
    fourier_grid grid;        // with no plans unless the sums go by FFT
    double steps[2];          // [m] of a grid
    int field;                // the number of the first output

    // Offsets. `holds` is hidden state: 1 for each sample that has an anchor.
    size_t outputs[PAD_OUTPUT_COUNT], properties[PAD_PROPERTY_COUNT], anchors, holds;
} pad_model;

typedef struct {
    pad_model *items;
    int count;
} pad_set;

pb_status pad_set_create(const void *description, const void *rigid, double timestep,
                         load_report *report, solver_model *model);

#endif
