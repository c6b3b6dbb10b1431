#include "src/engine/create.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "src/coupling/attachments/solver.h"
#include "src/coupling/hybrid/solver.h"
#include "src/coupling/ipc/solver.h"
#include "src/coupling/pairs/solver.h"
#include "src/coupling/sap/solver.h"
#include "src/coupling/solver.h"
#include "src/engine/partners.h"
#include "src/fem/solver.h"
#include "src/forces/solver.h"
#include "src/heat/solver.h"
#include "src/mpm/solver.h"
#include "src/pbd/solver.h"
#include "src/rigid/ghost.h"
#include "src/rigid/solver.h"
#include "src/sensors/pad/solver.h"
#include "src/sensors/scan/solver.h"
#include "src/sensors/signal/solver.h"
#include "src/sensors/solver.h"
#include "src/sensors/thermal/solver.h"
#include "src/smoke/solver.h"
#include "src/sph/solver.h"
#include "src/spring/solver.h"
#include "src/targets/solver.h"

#define SOLVER_ENTRY(name) {&name##_solver, offsetof(scene_description, name)},
static const struct {
    const solver_type *type;
    size_t description;
} solvers[SOLVER_COUNT] = {SOLVERS(SOLVER_ENTRY)};

static int find_slot(const pb_model *model, const solver_type *type)
{
    for (int s = 0; s < model->slot_count; s++)
        if (model->slots[s].type == type) return s;
    return NO_SLOT;
}

static const void *description_of(const pb_model *model, int number)
{
    return (const char *)&model->scene + solvers[number].description;
}

static pb_status create_solver(const pb_model *model, int number, double substep,
                               load_report *report, solver_model *made)
{
    return solvers[number].type->create(description_of(model, number), substep, report, made);
}

static pb_status choose_substeps(scene_description *scene, double stable, load_report *report)
{
    const double unit = fmax(1, scene->substep_unit);
    const double needed = unit * fmax(1, ceil(scene->timestep / stable / unit));
    if (scene->substeps > 0) return PB_OK;
    if (needed > MOST_SUBSTEPS)
        return report_error(report, scene->origin,
                            "the stable substep is %.3g s, so a timestep needs %.3g substeps: "
                            "use a softer material, larger cells, a shorter timestep, or for "
                            "a mesh an implicit integrator",
                            stable, needed);
    scene->substeps = (int)needed;
    return PB_OK;
}

// The solvers that limit the substep are made first, since the others are told it.
static pb_status create_limiting_solvers(pb_model *model, load_report *report, solver_model *made)
{
    double stable = INFINITY;
    for (int number = 0; number < SOLVER_COUNT; number++) {
        const solver_type *type = solvers[number].type;
        if (!type->stable_substep) continue;
        TRY(create_solver(model, number, 0, report, &made[number]));
        if (made[number].field_count == 0) continue;
        stable = fmin(stable, type->stable_substep(made[number].data, &made[number].initial));
    }
    return choose_substeps(&model->scene, stable, report);
}

// By name, and then in their own order.
static int compare_fields(const void *first, const void *second)
{
    const declared_field *a = *(const declared_field *const *)first;
    const declared_field *b = *(const declared_field *const *)second;
    const int order = strcmp(a->info.name, b->info.name);
    return order ? order : (a > b) - (a < b);
}

// The fields of the solvers so far, with the offsets that those have by now.
static pb_status list_fields(pb_model *model, load_report *report)
{
    model->fields = ARENA_ARRAY(report->memory, declared_field, model->field_count);
    model->sorted_fields = ARENA_ARRAY(report->memory, const declared_field *, model->field_count);
    if (!model->fields || !model->sorted_fields) return error_no_memory(report->error);
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++)
        for (int i = 0; i < slot->model.field_count; i++) {
            declared_field *f = &model->fields[slot->first_field + i];
            *f = slot->model.fields[i];
            f->offset += slot->offsets[f->info.role];
            model->sorted_fields[slot->first_field + i] = f;
        }
    qsort(model->sorted_fields, (size_t)model->field_count, sizeof(declared_field *),
          compare_fields);
    return PB_OK;
}

static pb_status create_solvers(pb_model *model, source_finder *find_sources, load_report *report)
{
    solver_model made[SOLVER_COUNT] = {0};
    model->scene.mpm.blade_count = count_blades(&model->scene.coupling, &model->scene.rigid);
    TRY(check_coupler(&model->scene, report));
    TRY(create_limiting_solvers(model, report, made));
    for (int number = 0; number < SOLVER_COUNT; number++) {
        solver_slot slot = {number, solvers[number].type, made[number],
                            .first_field = model->field_count};
        slot.observed = slot.type->find_fields ? ALL_SLOTS : find_slot(model, slot.type->observes);
        if (slot.type->observes && slot.observed == NO_SLOT) continue;
        slot.also_observed = find_slot(model, slot.type->also_observes);
        if (number == SOLVER_signals && model->scene.signals.count) {
            TRY(list_fields(model, report));
            TRY(find_sources(model, report));
        }
        if (slot.type->attach)
            TRY(slot.type->attach(description_of(model, number),
                                  slot.observed < 0 ? NULL : model->slots[slot.observed].model.data,
                                  model->scene.timestep, report, &slot.model));
        if (number == FIRST_PART) TRY(create_coupler(model, report, &made[SOLVER_coupling]));
        const coupler_model *coupler = made[SOLVER_coupling].data;
        if (slot.type->join && coupler)
            TRY(slot.type->join(description_of(model, number), coupler, report, &slot.model));
        if (slot.type->create && !slot.type->stable_substep)
            TRY(create_solver(model, number, model_substep(model), report, &slot.model));
        if (slot.type->create || slot.type->attach ? slot.model.field_count == 0 : !slot.model.data)
            continue;
        model->field_count += slot.model.field_count;
        model->slots[model->slot_count++] = slot;
        if (slot.type->before_coupling) model->stepping_count = model->slot_count;
        model->has_histories |= slot_senses(&slot);
    }
    model->coupler = find_slot(model, &coupling_solver);
    model->forces = find_slot(model, &forces_solver);
    return PB_OK;
}

static void place_stretch(pb_model *model, solver_slot *slot, pb_role role)
{
    slot->offsets[role] = model->lengths[role];
    model->lengths[role] += slot->model.lengths[role];
}

// States that are changed in place come last, so that a frame copies the others in one piece.
static void place_stretches(pb_model *model)
{
    model->lengths[PB_STATE] = STATE_HEADER;
    for (solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++)
        for (int role = slot->type->recall ? PB_INPUT : PB_STATE; role < ROLE_COUNT; role++)
            place_stretch(model, slot, role);
    model->copied_length = model->lengths[PB_STATE];
    for (solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++)
        if (slot->type->recall) place_stretch(model, slot, PB_STATE);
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
    place_stretches(model);
    TRY(list_fields(model, report));
    model->initial = field_values_new(model->lengths, report->memory);
    if (report->memory->failed) return error_no_memory(report->error);
    for (int s = 0; s < model->slot_count; s++) {
        const solver_slot *slot = &model->slots[s];
        const field_values own = slot_values(slot, &model->initial);
        for (int role = 0; role < ROLE_COUNT; role++)
            memcpy(own.of[role], slot->model.initial.of[role],
                   sizeof(double) * slot->model.lengths[role]);
    }
    model->initial.of[PB_STATE][STATE_LAYOUT] = identify_layout(model);
    return PB_OK;
}

static pb_status show_fields(const pb_model *model, load_report *report)
{
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++)
        if (slot->type->find_fields)
            TRY(slot->type->find_fields((void *)slot->model.data, model->fields, model->field_count,
                                        report));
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

pb_model *model_create(const scene_description *scene, source_finder *find_sources,
                       load_report *report)
{
    pb_model *model = calloc(1, sizeof *model);
    if (!model) {
        (void)error_no_memory(report->error);
        return NULL;
    }
    model->scene = *scene;
    if (create_solvers(model, find_sources, report) != PB_OK ||
        join_fields(model, report) != PB_OK || show_fields(model, report) != PB_OK ||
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
