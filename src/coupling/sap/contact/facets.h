// The facets of a tool or a geom, at the scene's resolution. Their corners are on its surface, so
// they lie within it and no contact starts early. IPC needs the opposite:
// src/geometry/shape_mesh.h.
#ifndef COUPLING_SAP_CONTACT_FACETS_H
#define COUPLING_SAP_CONTACT_FACETS_H

#include "src/coupling/sap/contact/model.h"

// Check the arena after both.
faceted_shape facet_shape(const collider *c, int resolution, arena *scratch);

// Halves edges until none is longer than that share of the size.
faceted_shape facets_refined(const faceted_shape *given, double longest, arena *scratch);

#endif
