// The forces and materials of a load's extensions: checked copies, with all defaults filled in.
#ifndef IO_EXTENSIONS_CATALOGUE_H
#define IO_EXTENSIONS_CATALOGUE_H

#include "pullback/model.h"
#include "src/base/arena.h"

typedef struct {
    pb_force *forces;
    pb_material *materials;
    int force_count, material_count;
    const char *force_words, *material_words; // their names, each after a space
} catalogue;

#define EMPTY_CATALOGUE ((catalogue){.force_words = "", .material_words = ""})

pb_status catalogue_add(catalogue *to, const pb_extension *given, arena *memory, pb_error *error);
pb_status catalogue_make(const pb_load_options *options, arena *memory, catalogue *made,
                         pb_error *error);

// Fails if an extension's parameter has given a loaded model two fields of one name.
pb_status check_field_names(const pb_model *model, pb_error *error);

#endif
