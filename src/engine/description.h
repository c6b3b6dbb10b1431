// A whole scene as plain data: one description for each solver, and what they share.
#ifndef ENGINE_DESCRIPTION_H
#define ENGINE_DESCRIPTION_H

#include "src/base/domain.h"
#include "src/coupling/attachments/description.h"
#include "src/coupling/description.h"
#include "src/coupling/hybrid/description.h"
#include "src/coupling/ipc/description.h"
#include "src/coupling/pairs/description.h"
#include "src/coupling/sap/description.h"
#include "src/fem/description.h"
#include "src/forces/description.h"
#include "src/heat/description.h"
#include "src/mpm/description.h"
#include "src/pbd/description.h"
#include "src/rigid/description.h"
#include "src/sensors/description.h"
#include "src/sensors/pad/description.h"
#include "src/sensors/scan/description.h"
#include "src/sensors/signal/description.h"
#include "src/sensors/thermal/description.h"
#include "src/smoke/description.h"
#include "src/sph/description.h"
#include "src/spring/description.h"
#include "src/targets/description.h"

enum { MOST_SUBSTEPS = 1000000 }; // in a step

typedef struct {
    const char *field; // a state or input, by name; the engine checks the length
    const double *values;
    size_t length;
} keyframe_entry;

// Fields with no entry keep the scene's start.
typedef struct {
    origin origin;
    double time; // [s]
    keyframe_entry *entries;
    int entry_count;
} keyframe_description;

// Values that take the place of those in the solvers' descriptions.
typedef struct {
    origin origin;
    const char *entries;  // of fields, by name
    const double *values; // one for each entry, or one for all
    size_t count;
} setting_description;

typedef struct {
    const char *name;
    origin origin;    // of the root
    double timestep;  // [s]
    int substeps;     // 0 stands for the fewest that are stable
    int substep_unit; // those are a multiple of this, unless it is 0
    keyframe_description *keyframes;
    int keyframe_count;
    setting_description *settings;
    int setting_count;
    domain_description domain;
    rigid_description rigid;
    mpm_description mpm;
    fem_description fem;
    spring_description spring;
    sph_description sph;
    pbd_description pbd;
    heat_description heat;
    smoke_description smoke;
    coupling_description coupling;
    pairs_description pairs;
    attachments_description attachments;
    hybrid_description hybrid;
    sap_description sap;
    ipc_description ipc;
    force_list forces;
    sensors_description sensors;
    ghost_list ghosts;
    target_list targets;
    thermal_description thermal;
    pad_list pads;
    scanner_list scanners;
    signal_list signals;
} scene_description;

#endif
