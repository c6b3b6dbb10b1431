// The entities that the first axes of rigid fields run over, and their labels.
#ifndef RIGID_LABELS_H
#define RIGID_LABELS_H

#include "src/rigid/model.h"

typedef enum {
    ENTITY_SCENE,
    ENTITY_AXIS,
    ENTITY_ELEVATION,
    ENTITY_POSITION,
    ENTITY_DOF,
    ENTITY_ACT,
    ENTITY_TERM,
    ENTITY_BODY,
    ENTITY_JOINT,
    ENTITY_GEOM,
    ENTITY_SITE,
    ENTITY_PAIR,
    ENTITY_TENDON,
    ENTITY_ACTUATOR,
    ENTITY_MOCAP,
    ENTITY_EQUALITY,
    ENTITY_MESH,
    ENTITY_HEIGHT_FIELD,
    ENTITY_KIND_COUNT
} entity_kind;

int entity_count(const rigid_model *model, entity_kind kind);

// The first member of an entity's description, or of its joint's for a dof. NULL for kinds that
// have none.
const origin *entity_origin(const rigid_model *model, entity_kind kind, int index);

// NULL if there is no memory.
const char *const *entity_labels(const rigid_model *model, entity_kind kind, arena *memory);

#endif
