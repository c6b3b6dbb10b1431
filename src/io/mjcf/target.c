// <target>: points that a body's particles or vertices are compared with.
#include "src/io/mjcf/shapes.h"

// A body that a target may be compared with. One of the two descriptions is NULL.
typedef struct {
    const char *name;
    const particle_body_description *particles;
    const cell_mesh *mesh;
    property_values volumes; // of its particles, if they have any
} candidate;

typedef struct {
    const char *name; // that is sought, or NULL for any
    suggestion nearest;
    candidate found;
    int count; // of those that would do
} body_search;

static void consider(body_search *search, candidate body)
{
    if (search->name && strcmp(search->name, body.name) != 0) {
        suggest_name(&search->nearest, body.name);
        return;
    }
    search->found = body;
    search->count++;
}

static void consider_particles(body_search *search, const particle_body_description *body,
                               property_values volumes)
{
    consider(search, (candidate){body->origin.name, body, NULL, volumes});
}

static void consider_mesh(body_search *search, const vertex_body_description *body)
{
    consider(search, (candidate){body->origin.name, .mesh = &body->mesh});
}

static void search_bodies(const scene_description *scene, body_search *search)
{
    for (int b = 0; b < scene->mpm.body_count; b++) {
        const mpm_body_description *body = &scene->mpm.bodies[b];
        consider_particles(search, &body->particles, body->properties[PROPERTY_VOLUME]);
    }
    for (int b = 0; b < scene->sph.body_count; b++) {
        const sph_body_description *body = &scene->sph.bodies[b];
        consider_particles(search, &body->particles, body->properties[SPH_VOLUME]);
    }
    for (int b = 0; b < scene->pbd.body_count; b++) {
        const pbd_body_description *body = &scene->pbd.bodies[b];
        if (pbd_is_loose(body))
            consider_particles(search, &body->particles, (property_values){0});
        else
            consider_mesh(search, &body->vertices);
    }
    for (int b = 0; b < scene->fem.body_count; b++)
        consider_mesh(search, &scene->fem.bodies[b].vertices);
    for (int b = 0; b < scene->spring.body_count; b++)
        consider_mesh(search, &scene->spring.bodies[b].vertices);
}

// The edge of a cube with a particle's mean volume, or a mesh's mean edge.
static double body_spacing(const candidate *body)
{
    if (body->mesh) return cell_mesh_mean_edge(body->mesh);
    if (!body->volumes.values) return body->particles->spacing;
    const int count = body->volumes.is_per_particle ? body->particles->count : 1;
    double sum = 0;
    for (int p = 0; p < count; p++) sum += body->volumes.values[p];
    return cbrt(sum / count);
}

static void read_body(const mjcf_reader *reader, attributes *from, target_description *target)
{
    const char *name = read_text(from, "matter");
    body_search search = {name, .nearest.given = name};
    search_bodies(reader->scene, &search);
    if (search.count == 1) {
        target->body = search.found.name;
        target->particles = search.found.particles;
        target->spacing = body_spacing(&search.found);
        if (!is_usable_length(target->spacing))
            attributes_fail(
                from,
                "the edges of \"%.200s\" have no length to measure by: draw its vertices apart",
                target->body);
    } else if (name) {
        attributes_fail(from, "no body of particles or vertices is called \"%.200s\"%s", name,
                        search.nearest.advice);
    } else {
        attributes_fail(from,
                        "matter is missing: the name of the <mpm>, <sph>, <pbd>, <fem>, <cloth>, "
                        "<truss> or <spring> that it is compared with");
    }
}

static void read_lengths(attributes *from, target_description *target)
{
    target->cells[0] = CELL_SPACINGS * target->spacing;
    target->cell_count = read_numbers(from, "cell", 1, MOST_TARGET_CELLS, target->cells);
    for (int k = 0; k < target->cell_count; k++)
        if (!is_usable_length(target->cells[k]))
            attributes_fail(from, "each cell must be a length above 0");
    if (target->cell_count == 0) target->cell_count = 1;
    if (read_number(from, "outlier", &target->outlier) && !is_usable_length(target->outlier))
        attributes_fail(from, "outlier must be a length above 0");
}

static pb_status read_target(mjcf_reader *reader, const xml_element *element)
{
    target_list *list = &reader->scene->targets;
    target_description target = {0};
    TRY(define_prefix(reader, element, list->count, &target.origin));
    attributes from = attributes_of(reader, element);
    pass_over(&from, "name");
    read_body(reader, &from, &target);
    TRY(from.status);
    read_lengths(&from, &target);
    read_boolean(&from, "moving", &target.is_moving);
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, &from, &place);
    sampling how = {.method = SAMPLING_RELAXED, .spacing = target.spacing};
    read_sampling(&from, &how);
    if (!element->first_child) attributes_fail(&from, "it is empty: give it a <shape> or <points>");
    TRY(attributes_end(&from));
    XML_EACH_CHILD (child, element) TRY(element_expect(reader->report, child, "shape points"));

    point_cloud cloud;
    TRY(read_shape_points(reader, element, how, &cloud));
    for (double *point = cloud.points; point < cloud.points + 3 * (size_t)cloud.count; point += 3)
        vec3_store(point, pose_apply(place.pose, vec3_load(point)));
    target.points = cloud.points;
    target.count = cloud.count;
    APPEND(reader, list->items, list->count, target);
    return PB_OK;
}

pb_status read_targets(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "target") TRY(read_target(reader, element));
    return PB_OK;
}
