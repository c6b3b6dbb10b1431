#include "src/engine/create.h"

#include <stdint.h>
#include <stdlib.h>

#include "src/engine/model.h"
#include "src/rigid/ghost.h"
#include "src/rigid/solver.h"
#include "src/sensors/solver.h"

#define SOLVER_ENTRY(name) {&name##_solver, offsetof(scene_description, name)},
static const struct {
    const solver_type *type;
    size_t description;
} solvers[SOLVER_COUNT] = {SOLVERS(SOLVER_ENTRY)};

static int find_slot(const pb_model *model, const solver_type *type)
{
    for (int s = 0; s < model->slot_count; s++)
        if (model->slots[s].type == type) return s;
    return -1;
}

static pb_status create_solvers(pb_model *model, load_report *report)
{
    const scene_description *scene = &model->scene;
    model->lengths[PB_STATE] = STATE_HEADER;
    for (int number = 0; number < SOLVER_COUNT; number++) {
        solver_slot slot = {number, solvers[number].type, .first_field = model->field_count};
        slot.observed = find_slot(model, slot.type->observes);
        if (slot.type->observes && slot.observed < 0) continue;
        TRY(slot.type->create((const char *)scene + solvers[number].description,
                              scene->timestep / scene->substeps, report, &slot.model));
        if (slot.model.field_count == 0) continue;
        for (int role = 0; role < ROLE_COUNT; role++) {
            slot.offsets[role] = model->lengths[role];
            model->lengths[role] += slot.model.lengths[role];
        }
        model->field_count += slot.model.field_count;
        model->slots[model->slot_count++] = slot;
        if (slot.type->before_coupling) model->stepping_count = model->slot_count;
    }
    return PB_OK;
}

// FNV-1a over the names and lengths of the state's fields.
static double identify_layout(const pb_model *model)
{
    const uint32_t prime = 16777619U;
    uint32_t hash = 2166136261U;
    for (int i = 0; i < model->field_count; i++) {
        const pb_field_info *info = &model->fields[i].info;
        if (info->role != PB_STATE) continue;
        for (const char *c = info->name; *c; c++) hash = (hash ^ (unsigned char)*c) * prime;
        hash = (hash ^ (uint32_t)info->length) * prime;
    }
    return hash;
}

static pb_status join_fields(pb_model *model, load_report *report)
{
    model->fields = ARENA_ARRAY(report->memory, declared_field, model->field_count);
    model->initial = field_values_new(model->lengths, report->memory);
    if (report->memory->failed) return error_no_memory(report->error);
    for (int s = 0; s < model->slot_count; s++) {
        const solver_slot *slot = &model->slots[s];
        for (int i = 0; i < slot->model.field_count; i++) {
            declared_field *f = &model->fields[slot->first_field + i];
            *f = slot->model.fields[i];
            f->offset += slot->offsets[f->info.role];
        }
        const field_values own = slot_values(slot, &model->initial);
        for (int role = 0; role < ROLE_COUNT; role++)
            memcpy(own.of[role], slot->model.initial.of[role],
                   sizeof(double) * slot->model.lengths[role]);
    }
    model->initial.of[PB_STATE][STATE_LAYOUT] = identify_layout(model);
    return PB_OK;
}

static pb_status check_keyframes(const pb_model *model, load_report *report)
{
    for (int k = 0; k < model->scene.keyframe_count; k++) {
        const keyframe_description *key = &model->scene.keyframes[k];
        for (int e = 0; e < key->entry_count; e++) {
            const keyframe_entry *entry = &key->entries[e];
            pb_error error;
            const pb_field number = pb_model_field(model, entry->field, &error);
            if (number < 0 || !model_field_for(model, number, entry->values, entry->length, &error))
                return report_error(report, key->origin, "keyframe '%s': %s", key->origin.name,
                                    error.message);
        }
    }
    return PB_OK;
}

pb_model *model_create(const scene_description *scene, load_report *report)
{
    pb_model *model = calloc(1, sizeof *model);
    if (!model) {
        (void)error_no_memory(report->error);
        return NULL;
    }
    model->scene = *scene;
    if (create_solvers(model, report) != PB_OK || join_fields(model, report) != PB_OK ||
        check_keyframes(model, report) != PB_OK) {
        free(model);
        return NULL;
    }
    model->warnings = report->warnings;
    model->warning_count = report->warning_count;
    model->sources = report->sources;
    model->memory = *report->memory;
    *report->memory = (arena){0};
    return model;
}

void pb_model_free(pb_model *model)
{
    if (!model) return;
    arena_free(&model->memory);
    free(model);
}
