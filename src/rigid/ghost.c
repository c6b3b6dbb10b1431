#include "src/rigid/ghost.h"

#include "src/rigid/health.h"
#include "src/rigid/outputs.h"

static const int rigid_numbers[GHOST_FIELD_COUNT] = {
    FIELD_qpos,      FIELD_qpos0,     FIELD_body_mass,  FIELD_body_ipos, FIELD_body_pos,
    FIELD_body_quat, FIELD_jnt_pos,   FIELD_jnt_axis,   FIELD_site_pos,  FIELD_xpos,
    FIELD_xquat,     FIELD_site_xpos, FIELD_subtree_com};

// The bodies, joints and sites alone, and the shapes if rays meet them. NULL if there is no memory.
static rigid_model *skeleton_new(const ghost_description *written, arena *memory)
{
    const rigid_description *tree = &written->tree;
    rigid_description skeleton = {.options = tree->options,
                                  .body_count = tree->body_count,
                                  .joint_count = tree->joint_count,
                                  .site_count = tree->site_count,
                                  .bodies = tree->bodies,
                                  .joints = tree->joints,
                                  .sites = tree->sites};
    if (written->is_scanned) skeleton = *tree;
    const rigid_description *kept = arena_copy(memory, &skeleton, sizeof skeleton);
    return kept ? rigid_model_new(kept, 0, memory) : NULL;
}

// Gives the ghost the next stretch of each buffer.
static void declare_fields(ghost *own, const solver_model *rigid, declared_field *fields,
                           size_t lengths[ROLE_COUNT], arena *memory)
{
    memcpy(own->offsets, lengths, sizeof own->offsets);
    lengths[PB_INPUT] += own->model->position_count;
    lengths[PB_PARAMETER] += rigid->lengths[PB_PARAMETER];
    lengths[PB_OUTPUT] += rigid->lengths[PB_OUTPUT];
    for (int k = 0; k < GHOST_FIELD_COUNT; k++) {
        declared_field *f = &fields[k];
        *f = rigid->fields[rigid_numbers[k]];
        if (f->info.role == PB_STATE) f->info.role = PB_INPUT;
        f->info.name = arena_format(memory, "%s.%s", own->name, f->info.name);
        f->offset += own->offsets[f->info.role];
    }
}

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    (void)substep;
    const ghost_list *list = description;
    arena *memory = report->memory;
    ghost_set *set = ARENA_ARRAY(memory, ghost_set, 1);
    ghost *items = ARENA_ARRAY(memory, ghost, list->count);
    solver_model *rigid = ARENA_ARRAY(memory, solver_model, list->count);
    declared_field *fields = ARENA_ARRAY(memory, declared_field, GHOST_FIELD_COUNT * list->count);
    if (memory->failed) return error_no_memory(report->error);
    *set = (ghost_set){items, list->count};
    *declared = (solver_model){set, fields, .field_count = GHOST_FIELD_COUNT * list->count};

    for (int g = 0; g < list->count; g++) {
        rigid_model *model = skeleton_new(&list->items[g], memory);
        if (!model || !rigid_declare_fields(model, memory, &rigid[g]))
            return error_no_memory(report->error);
        TRY(meshes_build(model, report));
        items[g] = (ghost){.name = list->items[g].origin.name, .model = model};
        declare_fields(&items[g], &rigid[g], fields + GHOST_FIELD_COUNT * g, declared->lengths,
                       memory);
    }
    declared->initial = field_values_new(declared->lengths, memory);
    if (memory->failed) return error_no_memory(report->error);
    for (int g = 0; g < list->count; g++) {
        numbers_copy(declared->initial.of[PB_INPUT] + items[g].offsets[PB_INPUT],
                     rigid[g].initial.of[PB_STATE], items[g].model->position_count);
        numbers_copy(declared->initial.of[PB_PARAMETER] + items[g].offsets[PB_PARAMETER],
                     rigid[g].initial.of[PB_PARAMETER], rigid[g].lengths[PB_PARAMETER]);
    }
    return PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    const ghost_set *set = data;
    ghost_instance *instance = ARENA_ARRAY(memory, ghost_instance, 1);
    rigid_system **systems = ARENA_ARRAY(memory, rigid_system *, set->count);
    if (memory->failed) return NULL;
    *instance = (ghost_instance){set, systems};
    for (int g = 0; g < set->count; g++)
        systems[g] = rigid_system_new(set->items[g].model,
                                      parameters + set->items[g].offsets[PB_PARAMETER], memory);
    return memory->failed ? NULL : instance;
}

// The rigid solver's messages start with a field's name.
static pb_status in_name_of(const ghost *own, pb_status status, pb_error *error)
{
    if (status != PB_OK) error_prefix(error, "%s.", own->name);
    return status;
}

static pb_status prepare(void *instance, const solver_context *context)
{
    const ghost_instance *ghosts = instance;
    for (int g = 0; g < ghosts->set->count; g++) {
        pb_status status = rigid_system_prepare_skeleton(ghosts->systems[g], context->error);
        if (status == PB_OK) status = geoms_prepare(ghosts->systems[g], context->error);
        TRY(in_name_of(&ghosts->set->items[g], status, context->error));
    }
    return PB_OK;
}

bool ghost_marks(int index, const bool *marks, bool rigid_marks[RIGID_FIELD_COUNT])
{
    memset(rigid_marks, 0, sizeof(bool) * RIGID_FIELD_COUNT);
    for (int k = 0; k < GHOST_FIELD_COUNT; k++)
        rigid_marks[rigid_numbers[k]] = marks[GHOST_FIELD_COUNT * index + k];
    return rigid_marks[FIELD_xpos] || rigid_marks[FIELD_xquat] || rigid_marks[FIELD_site_xpos] ||
           rigid_marks[FIELD_subtree_com];
}

pb_status ghost_positions(const ghost *own, const field_values *values, const double **qpos,
                          pb_error *error)
{
    *qpos = values->of[PB_INPUT] + own->offsets[PB_INPUT];
    return in_name_of(own, check_rotations(own->model, *qpos, NULL, error), error);
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const ghost_instance *ghosts = instance;
    for (int g = 0; g < ghosts->set->count; g++) {
        const ghost *own = &ghosts->set->items[g];
        bool own_wanted[RIGID_FIELD_COUNT];
        if (!ghost_marks(g, wanted, own_wanted)) continue;
        const double *qpos;
        TRY(ghost_positions(own, &context->values, &qpos, context->error));
        const rigid_outputs view =
            rigid_outputs_view(own->model, context->values.of[PB_OUTPUT] + own->offsets[PB_OUTPUT]);
        if (!outputs_compute(ghosts->systems[g], qpos, NULL, own_wanted, context->scratch, &view))
            return error_no_memory(context->error);
    }
    return PB_OK;
}

const solver_type ghosts_solver = {
    .create = create, .instance_new = instance_new, .prepare = prepare, .outputs = outputs};
