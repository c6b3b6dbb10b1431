// A sphere against a box or a cylinder, from the signed distance of its centre.
#ifndef GEOMETRY_CONTACT_TOUCH_SOLID_H
#define GEOMETRY_CONTACT_TOUCH_SOLID_H

#include "src/geometry/contact/touch.h"

touch touch_solid(const shape *sphere, shape_type type, const shape *solid);

#endif
