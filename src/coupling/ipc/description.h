// The IPC coupler, as plain data.
#ifndef COUPLING_IPC_DESCRIPTION_H
#define COUPLING_IPC_DESCRIPTION_H

#include "src/coupling/ipc/contact_description.h"

typedef struct {
    ipc_contact_description contact;
    int friction_passes;
} ipc_description;

#endif
