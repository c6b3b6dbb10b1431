#ifndef FEM_SUPPORT_H
#define FEM_SUPPORT_H

#include "src/fem/model.h"

// Fails, naming an element, if the pins leave a piece of a static body free to slide. A solid may
// not be free to turn either; cloth and bars may hang.
pb_status check_support(const fem_body *body, load_report *report);

#endif
