// Bodies of particles, their targets, and the box that holds them.
#include "src/engine/model.h"
#include "src/io/scenery/builder.h"
#include "src/mpm/properties.h"

enum { USUAL_COLOR_COUNT = 4 };

static const double material_colors[MATERIAL_COUNT][3] = {
    [MATERIAL_COROTATED] = {0.3, 0.72, 0.5}, [MATERIAL_NEOHOOKEAN] = {0.6, 0.48, 0.88},
    [MATERIAL_LIQUID] = {0.22, 0.56, 0.94},  [MATERIAL_PLASTIC] = {0.96, 0.72, 0.45},
    [MATERIAL_CLAMPED] = {0.8, 0.47, 0.33},  [MATERIAL_SNOW] = {0.93, 0.96, 1},
    [MATERIAL_SAND] = {0.84, 0.71, 0.4},     [MATERIAL_MUSCLE] = {0.88, 0.36, 0.4}};

const char *const cloud_field_names[CLOUD_FIELD_COUNT] = {
    "pos", "vel", "F", "J", "Jp", "dilation", "activation", "released", "pressure", "radius"};

pb_field entity_field(const builder *job, const char *entity, const char *field)
{
    const char *name = arena_format(job->memory, "%s.%s", entity, field);
    return pb_model_field(job->made->model, name, NULL);
}

// Bodies of one material differ in lightness, and liquids in hue.
static void choose_color(mpm_material kind, size_t earlier, double *color)
{
    static const double shifts[USUAL_COLOR_COUNT] = {0, -0.3, 0.4, -0.5};
    static const double liquids[USUAL_COLOR_COUNT - 1][3] = {
        {0.96, 0.68, 0.16}, {0.24, 0.76, 0.56}, {0.86, 0.36, 0.56}};
    const size_t turn = earlier % USUAL_COLOR_COUNT;
    for (int i = 0; i < 3; i++) {
        const double part = material_colors[kind][i], shift = shifts[turn];
        color[i] = kind == MATERIAL_LIQUID && turn ? liquids[turn - 1][i]
                                                   : part + shift * (shift < 0 ? part : 1 - part);
    }
    color[3] = 1;
}

static bool has_ground(const scenery *made, double height)
{
    for (const prop *shown = made->props; shown < made->props + made->prop_count; shown++)
        if (shown->type == SHAPE_PLANE && shown->frame == 0 && !shown->look.is_hidden &&
            pose_turn(shown->place, vec3_unit(2))[2] > 0.5 && shown->place.position[2] >= height)
            return true;
    return false;
}

static pb_status add_domain(builder *job, const domain_description *domain)
{
    scenery_domain *box = &job->made->domain;
    *box = (scenery_domain){true, vec3_load(domain->lower), .upper = vec3_load(domain->upper)};
    const vec3 half = 0.5 * (box->upper - box->lower);
    for (int wall = 0; wall < WALL_COUNT; wall++)
        box->is_closed[wall] = domain_has_wall(domain, wall);
    if (!box->is_closed[FLOOR_WALL] || has_ground(job->made, box->lower[2] - 1e-4 * half[2]))
        return PB_OK;
    const vec3 flat = vec3_make(half[0], half[1], 0);
    prop floor = plain_prop(job, 0, SHAPE_PLANE, (pose){box->lower + flat, QUAT_IDENTITY}, flat);
    floor.frame = 0;
    floor.collides = true;
    ADD(job, job->made->props, job->made->prop_count, floor);
    return PB_OK;
}

static pb_status add_targets(builder *job, const target_list *all)
{
    for (const target_description *own = all->items; own < all->items + all->count; own++) {
        cloud shown = {.name = own->origin.name,
                       .count = (size_t)own->count,
                       .spacing = own->spacing,
                       .is_fixed = !own->is_moving,
                       .color = {0.84, 0.2, 0.42, 1}};
        for (int i = 0; i < CLOUD_FIELD_COUNT; i++) shown.fields[i] = NONE;
        shown.fields[CLOUD_POS] = entity_field(job, shown.name, "points");
        ADD(job, job->made->clouds, job->made->cloud_count, shown);
    }
    return PB_OK;
}

// What a solver's description says of one body.
typedef struct {
    const particle_body_description *particles;
    mpm_material kind; // whose colour it has
    const property_info *properties;
    const property_values *values;
    int property_count;
    const int *groups;
    const law_description *law; // or NULL
} loose_body;

static pb_status add_quantity(builder *job, cloud *to, const char *name, int width)
{
    const pb_field field = entity_field(job, to->name, name);
    const pb_field_info *info = pb_model_field_info(job->made->model, field);
    if (!info || info->length != to->count * (size_t)width) return PB_OK;
    const mesh_quantity own = {name, field, width, .has_history = info->role == PB_OUTPUT,
                               .run = 1};
    ADD(job, to->quantities, to->quantity_count, own);
    return PB_OK;
}

// `counts` has the bodies so far that have each material's colour.
static pb_status add_body(builder *job, loose_body body, size_t *counts)
{
    const particle_body_description *particles = body.particles;
    cloud shown = {particles->origin.name,
                   particles,
                   (size_t)particles->count,
                   particles->spacing,
                   .is_liquid = body.kind == MATERIAL_LIQUID,
                   .groups = body.groups};
    if (particles->has_color)
        memcpy(shown.color, particles->color, sizeof shown.color);
    else
        choose_color(body.kind, counts[body.kind]++, shown.color);
    for (int i = 0; i < CLOUD_FIELD_COUNT; i++)
        shown.fields[i] = entity_field(job, shown.name, cloud_field_names[i]);
    if (shown.is_liquid) shown.fields[CLOUD_RADIUS] = NONE;
    TRY(add_quantity(job, &shown, "pressure", 1));
    TRY(add_quantity(job, &shown, "local_density", 1));
    TRY(add_quantity(job, &shown, "reaction", 3));
    for (int i = 0; i < body.property_count; i++)
        if (body.values[i].values && body.values[i].is_per_particle)
            TRY(add_quantity(job, &shown, body.properties[i].name, body.properties[i].width));
    for (int i = 0; body.law && i < body.law->property_count; i++) {
        const law_property *own = &body.law->properties[i];
        if (own->is_each) TRY(add_quantity(job, &shown, own->info.name, own->info.width));
    }
    ADD(job, job->made->clouds, job->made->cloud_count, shown);
    return PB_OK;
}

pb_status add_clouds(builder *job)
{
    const scene_description *scene = &job->made->model->scene;
    size_t counts[MATERIAL_COUNT] = {0};
    for (int b = 0; b < scene->mpm.body_count; b++) {
        const mpm_body_description *own = &scene->mpm.bodies[b];
        TRY(add_body(job,
                     (loose_body){&own->particles, own->material, mpm_properties, own->properties,
                                  PROPERTY_COUNT, .groups = own->groups, .law = own->law},
                     counts));
    }
    for (int b = 0; b < scene->sph.body_count; b++) {
        const sph_body_description *own = &scene->sph.bodies[b];
        TRY(add_body(job,
                     (loose_body){&own->particles, MATERIAL_LIQUID, sph_properties, own->properties,
                                  SPH_PROPERTY_COUNT, .groups = NULL},
                     counts));
    }
    for (int b = 0; b < scene->pbd.body_count; b++) {
        const pbd_body_description *own = &scene->pbd.bodies[b];
        const mpm_material kind = own->material == PBD_LIQUID ? MATERIAL_LIQUID : MATERIAL_SAND;
        if (pbd_is_loose(own))
            TRY(add_body(job,
                         (loose_body){&own->particles, kind, pbd_properties, own->properties,
                                      PBD_PROPERTY_COUNT, .groups = NULL},
                         counts));
    }
    const bool is_held = job->made->cloud_count || scene->pbd.body_count;
    TRY(add_targets(job, &scene->targets));
    return is_held && scene->domain.is_bounded ? add_domain(job, &scene->domain) : PB_OK;
}
