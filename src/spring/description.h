// Networks of point masses and springs as plain data: what a reader makes of a file.
#ifndef SPRING_DESCRIPTION_H
#define SPRING_DESCRIPTION_H

#include "src/base/property.h"
#include "src/math/sparse_solver.h"
#include "src/vertices/description.h"

typedef enum {
    SPRING_STIFFNESS,
    SPRING_DAMPING,
    SPRING_REST_LENGTH,
    SPRING_MASS, // of the vertices; the others are of the springs
    SPRING_PROPERTY_COUNT
} spring_property;

extern const property_info spring_properties[SPRING_PROPERTY_COUNT];

// One value for the network, or one for each spring or vertex.
typedef struct {
    const double *numbers;
    bool is_each;
} network_values;

typedef struct {
    vertex_body_description vertices; // whose cells are segments: the springs
    network_values properties[SPRING_PROPERTY_COUNT];

    // A substep takes the forces at the share beta of its way, and moves the vertices by
    // h (v + beta (v' - v)), or by h v' if it is symplectic.
    double beta;
    bool is_symplectic; // only with a beta of 0
    sparse_method solver;
} network_description;

typedef struct {
    network_description *bodies;
    int body_count;
} spring_description;

#endif
