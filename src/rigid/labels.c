#include "src/rigid/labels.h"

static const char *const position_suffixes[] = {"x", "y", "z", "qw", "qx", "qy", "qz"};
static const char *const dof_suffixes[] = {"x", "y", "z", "rx", "ry", "rz"};

int entity_count(const rigid_model *model, entity_kind kind)
{
    const rigid_description *scene = model->scene;
    const int counts[ENTITY_KIND_COUNT] = {
        [ENTITY_SCENE] = 1,
        [ENTITY_AXIS] = 3,
        [ENTITY_ELEVATION] = model->first_elevations[scene->height_field_count],
        [ENTITY_MOCAP] = model->mocap_count,
        [ENTITY_EQUALITY] = scene->equality_count,
        [ENTITY_MESH] = scene->mesh_count,
        [ENTITY_HEIGHT_FIELD] = scene->height_field_count,
        [ENTITY_POSITION] = model->position_count,
        [ENTITY_DOF] = model->dof_count,
        [ENTITY_ACT] = model->act_count,
        [ENTITY_TERM] = scene->term_count,
        [ENTITY_BODY] = scene->body_count,
        [ENTITY_JOINT] = scene->joint_count,
        [ENTITY_GEOM] = scene->geom_count,
        [ENTITY_SITE] = scene->site_count,
        [ENTITY_PAIR] = scene->pair_count,
        [ENTITY_TENDON] = scene->tendon_count,
        [ENTITY_ACTUATOR] = scene->actuator_count,
    };
    return counts[kind];
}

const origin *entity_origin(const rigid_model *model, entity_kind kind, int index)
{
    const rigid_description *scene = model->scene;
    switch (kind) {
    case ENTITY_DOF: return &scene->joints[model->dofs[index].joint].origin;
    case ENTITY_BODY: return &scene->bodies[index].origin;
    case ENTITY_JOINT: return &scene->joints[index].origin;
    case ENTITY_GEOM: return &scene->geoms[index].origin;
    case ENTITY_SITE: return &scene->sites[index].origin;
    case ENTITY_PAIR: return &scene->pairs[index].origin;
    case ENTITY_TENDON: return &scene->tendons[index].origin;
    case ENTITY_ACTUATOR: return &scene->actuators[index].origin;
    case ENTITY_MOCAP: return &scene->bodies[model->mocap_bodies[index]].origin;
    case ENTITY_EQUALITY: return &scene->equalities[index].origin;
    case ENTITY_MESH: return &scene->meshes[index].origin;
    case ENTITY_HEIGHT_FIELD: return &scene->height_fields[index].origin;
    default: return NULL;
    }
}

// A hinge or slide has its joint's name; the entries of other joints add a suffix.
static void label_joint_entries(const rigid_model *model, bool are_positions, const char **labels,
                                arena *memory)
{
    const char *const *suffixes = are_positions ? position_suffixes : dof_suffixes;
    for (int j = 0; j < model->joint_count; j++) {
        const joint_type type = model->joints[j].type;
        const char *name = model->scene->joints[j].origin.name;
        const int count = are_positions ? joint_position_count(type) : joint_dof_count(type);
        for (int k = 0; k < count; k++)
            *labels++ = count == 1 ? name
                                   : arena_format(memory, "%s.%s", name,
                                                  suffixes[type == JOINT_BALL ? k + 3 : k]);
    }
}

static void label_terms(const rigid_description *scene, const char **labels, arena *memory)
{
    for (int t = 0; t < scene->tendon_count; t++) {
        const tendon_description *tendon = &scene->tendons[t];
        for (int k = 0; k < tendon->term_count; k++) {
            const tendon_term *term = &scene->terms[tendon->first_term + k];
            labels[tendon->first_term + k] =
                term->type == TERM_JOINT ? arena_format(memory, "%s.%s", tendon->origin.name,
                                                        scene->joints[term->object].origin.name)
                                         : arena_format(memory, "%s.%d", tendon->origin.name, k);
        }
    }
}

static void label_elevations(const rigid_description *scene, const char **labels, arena *memory)
{
    for (int h = 0; h < scene->height_field_count; h++) {
        const height_field_description *grid = &scene->height_fields[h];
        for (int row = 0; row < grid->row_count; row++)
            for (int column = 0; column < grid->column_count; column++)
                *labels++ = arena_format(memory, "%s.%d.%d", grid->origin.name, row, column);
    }
}

const char *const *entity_labels(const rigid_model *model, entity_kind kind, arena *memory)
{
    if (kind == ENTITY_AXIS) return dof_suffixes;
    const char **labels = ARENA_ARRAY(memory, const char *, entity_count(model, kind));
    if (!labels) return NULL;
    if (kind == ENTITY_POSITION || kind == ENTITY_DOF) {
        label_joint_entries(model, kind == ENTITY_POSITION, labels, memory);
    } else if (kind == ENTITY_SCENE) {
        *labels = "scene";
    } else if (kind == ENTITY_ELEVATION) {
        label_elevations(model->scene, labels, memory);
    } else if (kind == ENTITY_TERM) {
        label_terms(model->scene, labels, memory);
    } else if (kind == ENTITY_ACT) {
        for (int a = 0; a < model->scene->actuator_count; a++)
            if (model->actuators[a].act >= 0)
                labels[model->actuators[a].act] = model->scene->actuators[a].origin.name;
    } else {
        for (int k = 0; k < entity_count(model, kind); k++)
            labels[k] = entity_origin(model, kind, k)->name;
    }
    return memory->failed ? NULL : labels;
}
