#ifndef FEM_SUPPORT_H
#define FEM_SUPPORT_H

#include "src/fem/model.h"

// Fails, naming an element, if the pins leave a piece of a static body free to slide. A solid may
// not be free to turn either; cloth and bars may hang.
pb_status check_support(const fem_body *body, load_report *report);

// The same for a part that is joined to the rest by a mere vertex or edge, which shows only as
// steps that tear the body apart.
pb_status check_joints(const fem_body *body, const vec3 *steps, pb_error *error);

#endif
