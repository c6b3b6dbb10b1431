// The fields of tools and of coupled geoms.
#ifndef COUPLING_FIELDS_H
#define COUPLING_FIELDS_H

#include "src/coupling/model.h"

// Lays them out as coupler_view has them, with the description's values. Returns false if there is
// no memory.
bool coupler_declare_fields(const coupler_model *model, arena *memory, solver_model *declared);

#endif
