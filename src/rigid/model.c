#include "src/rigid/model.h"

#include "src/rigid/anchor_rows.h"
#include "src/rigid/tendon.h"

// Below this, an offset or a turn in the file counts as none.
static const double SAME_FRAME = 1e-6;

static void number_joints(rigid_model *model)
{
    for (int j = 0; j < model->joint_count; j++) {
        const joint_description *joint = &model->scene->joints[j];
        model->joints[j] =
            (rigid_joint){joint->type, joint->body, model->position_count, model->dof_count};
        model->position_count += joint_position_count(joint->type);
        model->dof_count += joint_dof_count(joint->type);
        rigid_body *body = &model->bodies[joint->body];
        if (body->joint_count++ == 0) body->first_joint = j;
        if (joint->limited && joint->type != JOINT_FREE)
            model->limited_joints[model->limited_joint_count++] = j;
        model->limits_actuator_forces |= joint->actuator_force_limited;
        model->has_actuated_gravcomp |= joint->actuator_gravcomp;
    }
}

// The three axes of a rotation turn with the body, but the sum of their turning under their own
// rates is zero. So all three count as carried by the dof before the first.
static void link_dofs(rigid_model *model, rigid_body *body, int *parents)
{
    for (int j = body->first_joint; j < body->first_joint + body->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        int carrier = body->dof;
        for (int k = 0; k < joint_dof_count(joint->type); k++) {
            if (k == 3) carrier = body->dof;
            model->dofs[joint->dof + k] = (rigid_dof){j, body->tree, carrier};
            parents[joint->dof + k] = body->dof;
            body->dof = joint->dof + k;
        }
    }
}

static void link_bodies(rigid_model *model, int *dof_parents)
{
    model->bodies[0] = (rigid_body){.parent = -1, .dof = -1, .tree = -1, .mocap = -1};
    for (int b = 1; b < model->body_count; b++) {
        rigid_body *body = &model->bodies[b];
        body->parent = model->scene->bodies[b].parent;
        const rigid_body *parent = &model->bodies[body->parent];
        body->dof = parent->dof;
        body->weld = body->joint_count || model->scene->bodies[b].is_mocap ? b : parent->weld;
        body->mocap = model->scene->bodies[b].is_mocap ? model->mocap_count++ : -1;
        if (body->mocap >= 0) model->mocap_bodies[body->mocap] = b;
        body->root = parent->root;
        body->tree = parent->tree;
        if (body->tree < 0 && body->joint_count) {
            body->root = b;
            body->tree = model->tree_count++;
            const int first_dof = model->joints[body->first_joint].dof;
            model->trees[body->tree].span = (rigid_span){b, b, first_dof, first_dof};
        }
        link_dofs(model, body, dof_parents);
        if (body->tree < 0) continue;
        rigid_span *span = &model->trees[body->tree].span;
        span->body_end = b + 1;
        if (body->joint_count) span->dof_end = body->dof + 1;
    }
}

static int count_nonzero(const double v[3])
{
    return (fabs(v[0]) > SAME_FRAME) + (fabs(v[1]) > SAME_FRAME) + (fabs(v[2]) > SAME_FRAME);
}

// Both special kinds of tree are decided from the file, so that no parameter makes them jump.
static void classify_tree(const rigid_model *model, rigid_tree *tree)
{
    const rigid_span span = tree->span;
    const rigid_body *body = &model->bodies[span.first_body];
    const body_description *written = &model->scene->bodies[span.first_body];
    const joint_description *joints = &model->scene->joints[body->first_joint];

    tree->is_lone_free = joints->type == JOINT_FREE && span.dof_end - span.first_dof == 6;
    for (int b = span.first_body + 1; b < span.body_end; b++)
        tree->is_lone_free &= model->scene->bodies[b].mass == 0;

    tree->is_lone_slider = span.body_end == span.first_body + 1 &&
                           model->bodies[body->parent].parent <= 0 &&
                           !count_nonzero(written->ipos) && !count_nonzero(written->iquat + 1);
    for (int k = 0; k < body->joint_count; k++)
        tree->is_lone_slider &= joints[k].type == JOINT_SLIDE && !count_nonzero(joints[k].pos) &&
                                count_nonzero(joints[k].axis) == 1;
}

static void index_transmissions(rigid_model *model)
{
    const rigid_description *scene = model->scene;
    for (int i = 0; i < scene->term_count; i++) {
        if (scene->terms[i].type != TERM_JOINT) continue;
        model->term_dofs[i] = model->joints[scene->terms[i].object].dof;
        model->term_positions[i] = model->joints[scene->terms[i].object].qpos;
    }
    for (int a = 0; a < scene->actuator_count; a++)
        model->actuators[a].act =
            scene->actuators[a].dynamics == DYNAMICS_NONE ? -1 : model->act_count++;
}

static int tendon_row_count(const rigid_model *model, int t)
{
    const rigid_description *scene = model->scene;
    const tendon_term *terms = scene->terms + scene->tendons[t].first_term;
    if (tendon_is_fixed(scene, t)) return scene->tendons[t].term_count;
    int count = 0;
    for (int k = 1; k < scene->tendons[t].term_count; k++) {
        if (terms[k - 1].type != TERM_SITE || terms[k].type != TERM_SITE) continue;
        tree_part own[2];
        unshared_paths(
            model,
            (int[]){scene->sites[terms[k - 1].object].body, scene->sites[terms[k].object].body},
            own);
        count += own[0].count + own[1].count;
    }
    return count;
}

static bool equality_can_move(const rigid_model *model, const equality_description *equality)
{
    for (int side = 0; side < 2; side++) {
        int object = equality->objects[side];
        if (equality->is_between_sites) object = model->scene->sites[object].body;
        if (object < 0) continue;
        if (equality->type == EQUALITY_JOINT) return true;
        if (equality->type == EQUALITY_TENDON ? model->tendon_row_counts[object] > 0
                                              : model->bodies[object].dof >= 0)
            return true;
    }
    return false;
}

static bool index_equalities(rigid_model *model, arena *memory)
{
    const rigid_description *scene = model->scene;
    model->tendon_row_counts = ARENA_ARRAY(memory, int, scene->tendon_count);
    model->active_equalities = ARENA_ARRAY(memory, int, scene->equality_count);
    if (memory->failed) return false;
    for (int t = 0; t < scene->tendon_count; t++)
        model->tendon_row_counts[t] = tendon_row_count(model, t);
    for (int e = 0; model->options.flags.equality && e < scene->equality_count; e++) {
        if (!scene->equalities[e].active || !equality_can_move(model, &scene->equalities[e]))
            continue;
        model->active_equalities[model->active_equality_count++] = e;
        model->equality_block_count += anchor_block_count(model, e);
        model->has_welds |= scene->equalities[e].type == EQUALITY_WELD;
    }
    return true;
}

rigid_model *rigid_model_new(const rigid_description *scene, double substep, arena *memory)
{
    rigid_model *model = ARENA_ARRAY(memory, rigid_model, 1);
    if (!model) return NULL;
    *model = (rigid_model){
        .scene = scene,
        .options = scene->options,
        .substep = substep,
        .body_count = scene->body_count,
        .joint_count = scene->joint_count,
        .bodies = ARENA_ZEROED(memory, rigid_body, scene->body_count),
        .joints = ARENA_ARRAY(memory, rigid_joint, scene->joint_count),
        .trees = ARENA_ZEROED(memory, rigid_tree, scene->body_count),
        .actuators = ARENA_ARRAY(memory, rigid_actuator, scene->actuator_count),
        .term_dofs = ARENA_ARRAY(memory, int, scene->term_count),
        .term_positions = ARENA_ARRAY(memory, int, scene->term_count),
        .mocap_bodies = ARENA_ARRAY(memory, int, scene->body_count),
        .first_elevations = ARENA_ZEROED(memory, int, scene->height_field_count + 1),
        .limited_joints = ARENA_ARRAY(memory, int, scene->joint_count),
    };
    if (!model->first_elevations || memory->failed) return NULL;
    rigid_flags *flags = &model->options.flags;
    if (!flags->constraint)
        flags->equality = flags->frictionloss = flags->limit = flags->contact = false;
    number_joints(model);
    index_transmissions(model);
    for (int h = 0; h < scene->height_field_count; h++)
        model->first_elevations[h + 1] =
            model->first_elevations[h] +
            scene->height_fields[h].row_count * scene->height_fields[h].column_count;

    model->dofs = ARENA_ARRAY(memory, rigid_dof, model->dof_count);
    model->counting = ARENA_ARRAY(memory, int, model->dof_count);
    int *dof_parents = ARENA_ARRAY(memory, int, model->dof_count);
    if (memory->failed) return NULL;
    for (int i = 0; i < model->dof_count; i++) model->counting[i] = i;
    link_bodies(model, dof_parents);
    for (int t = 0; t < model->tree_count; t++) classify_tree(model, &model->trees[t]);
    model->whole = (rigid_span){1, model->body_count, 0, model->dof_count};

    const bool is_built = tree_pattern_build(&model->pattern, dof_parents, model->counting,
                                             model->dof_count, memory) &&
                          index_equalities(model, memory) &&
                          contact_filter_build(&model->filter, model, memory);
    return is_built ? model : NULL;
}
