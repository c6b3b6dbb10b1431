// The SAP coupler, as plain data. The settings of its law are among the rigid solver's options.
#ifndef COUPLING_SAP_DESCRIPTION_H
#define COUPLING_SAP_DESCRIPTION_H

#include "src/coupling/sap/surfaces_description.h"

typedef struct {
    sap_surfaces_description surfaces;
} sap_description;

#endif
