#include "src/engine/watch.h"

#include "src/rigid/model.h"

enum { NO_BODY = -1 };

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0) names++;
    return *names;
}

static unsigned changes_of(const pb_field_info *info)
{
    static const char *const places[] = {"qpos", "mocap_pos", "mocap_quat", "pos", "quat", NULL};
    static const char *const rates[] = {"qvel", "vel", "angvel", "vel_x", "vel_y", "vel_z", NULL};
    static const char *const shapes[] = {"qpos0",       "body_pos",  "body_quat",  "jnt_pos",
                                         "jnt_axis",    "geom_size", "geom_pos",   "geom_quat",
                                         "site_pos",    "site_quat", "mesh_scale", "hfield_size",
                                         "hfield_data", "size",      "scale",      NULL};
    const char *dot = strrchr(info->name, '.'), *word = dot ? dot + 1 : info->name;
    if (info->role == PB_OUTPUT) return 0;
    if (info->role == PB_PARAMETER)
        return PB_CHANGE_PARAMETERS | (is_among(word, shapes) ? PB_CHANGE_GEOMETRY : 0);
    return is_among(word, places)  ? PB_CHANGE_GEOMETRY
           : is_among(word, rates) ? PB_CHANGE_VELOCITY
                                   : 0;
}

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

// The body that a row of a rigid field belongs to. Rows come in order, and `joint` follows them.
static int body_of_row(const rigid_model *rigid, const char *name, int row, int *joint)
{
    if (starts_with(name, "body_")) return row;
    if (starts_with(name, "jnt_")) return rigid->joints[row].body;
    if (starts_with(name, "geom_")) return rigid->scene->geoms[row].body;
    if (starts_with(name, "site_")) return rigid->scene->sites[row].body;
    if (starts_with(name, "mocap_")) return rigid->mocap_bodies[row];
    if (starts_with(name, "dof_") || strcmp(name, "qvel") == 0)
        return rigid->joints[rigid->dofs[row].joint].body;
    if (!starts_with(name, "qpos")) return NO_BODY;
    while (*joint + 1 < rigid->joint_count && rigid->joints[*joint + 1].qpos <= row) ++*joint;
    return rigid->joints[*joint].body;
}

static bool is_field_of(const char *name, const char *entity)
{
    return starts_with(name, entity) && name[strlen(entity)] == '.';
}

typedef struct {
    const pb_model *model;
    const rigid_model *rigid;
    const pb_listener_options *options;
    bool *bodies; // those that are named, and their ancestors
    arena *memory;
    watch_list *list;
} watcher;

static pb_status mark_link(const watcher *job, const char *link, pb_error *error)
{
    TRY(check_handle(link, "name of a link", error));
    bool is_known = false;
    for (int f = 0; f < job->model->field_count; f++)
        is_known |= is_field_of(job->model->fields[f].info.name, link);
    for (int b = 0; b < job->rigid->body_count; b++) {
        if (strcmp(job->rigid->scene->bodies[b].origin.name, link) != 0) continue;
        is_known = job->bodies[0] = true;
        for (int above = b; above > 0; above = job->rigid->bodies[above].parent)
            job->bodies[above] = true;
    }
    if (is_known) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "there is no body or entity '%.200s'", link);
}

static void add_run(const watcher *job, watched_run run)
{
    watch_list *list = job->list;
    watched_run *runs = arena_extend(job->memory, list->runs, list->count, sizeof run);
    if (!runs) return;
    runs[list->count] = run;
    *list = (watch_list){runs, list->count + 1};
}

// What belongs to no body and no entity, as gravity does, reaches every link.
static void watch_field(const watcher *job, const declared_field *f)
{
    const pb_listener_options *o = job->options;
    const watched_run whole = {f->info.role, f->offset, f->info.length,
                               changes_of(&f->info) & o->changes};
    if (!whole.changes || whole.length == 0) return;
    int joint = 0;
    const bool has_entity = strchr(f->info.name, '.');
    bool is_whole = o->link_count == 0 ||
                    (!has_entity && body_of_row(job->rigid, f->info.name, 0, &joint) == NO_BODY);
    for (size_t i = 0; i < o->link_count; i++) is_whole |= is_field_of(f->info.name, o->links[i]);
    if (is_whole) add_run(job, whole);
    const size_t width = whole.length / f->info.shape[0];
    for (size_t row = 0; !is_whole && !has_entity && row < f->info.shape[0]; row++)
        if (job->bodies[body_of_row(job->rigid, f->info.name, (int)row, &joint)])
            add_run(job,
                    (watched_run){whole.role, whole.first + row * width, width, whole.changes});
}

pb_status watch_list_make(const pb_model *model, const pb_listener_options *options, arena *memory,
                          watch_list *list, pb_error *error)
{
    const rigid_model *rigid = model->slots[SOLVER_rigid].model.data;
    const watcher job = {model,  rigid, options, ARENA_ZEROED(memory, bool, rigid->body_count),
                         memory, list};
    if (!job.bodies) return error_no_memory(error);
    *list = (watch_list){0};
    for (size_t i = 0; i < options->link_count; i++) TRY(mark_link(&job, options->links[i], error));
    for (int f = 0; f < model->field_count; f++) watch_field(&job, &model->fields[f]);
    return memory->failed ? error_no_memory(error) : PB_OK;
}
