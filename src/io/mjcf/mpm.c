// <mpm>: a body of material points.
#include "src/io/mjcf/mpm.h"

static pb_status read_own_attributes(body_draft *draft, attributes *from)
{
    mjcf_reader *reader = draft->reader;
    mpm_body_description *body = draft->body;
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, from, &place);
    draft->frame = place.pose;
    const bool is_grainy = body->material == MATERIAL_SAND || body->material == MATERIAL_SNOW;
    draft->how = (sampling){.method = is_grainy ? SAMPLING_RANDOM : SAMPLING_RELAXED,
                            .spacing = USUAL_SPACING * reader->scene->mpm.grid.cell};
    read_sampling(from, &draft->how);
    body->spacing = draft->how.spacing;
    read_traits(draft, from, 1, &draft->own);
    read_per_particle(draft, from);
    double spin[3] = {0};
    read_numbers(from, "angvel", 3, 3, spin);
    draft->spin = vec3_load(spin);
    body->color[3] = 1;
    body->has_color = read_amounts(from, "rgba", 3, 4, body->color);
    for (int i = 0; i < 4; i++) body->color[i] = smaller(body->color[i], 1);
    pass_over(from, "name");
    return attributes_end(from);
}

static pb_status read_body_shape(body_draft *draft, const xml_element *element)
{
    mjcf_reader *reader = draft->reader;
    attributes from = attributes_of(reader, element);
    particle_source source = {element, .part = draft->part_count};
    region_part part;
    read_combined_shape(reader, &from, draft->frame, &part);
    read_traits(draft, &from, 1, &source.own);
    TRY(attributes_end_leaf(&from));
    APPEND_IN(reader, reader->scratch, draft->parts, draft->part_count, part);
    APPEND_IN(reader, reader->scratch, draft->sources, draft->source_count, source);
    return PB_OK;
}

static pb_status fill_body(body_draft *draft)
{
    mjcf_reader *reader = draft->reader;
    const mpm_grid_description *grid = &reader->scene->mpm.grid;
    const region whole = {draft->parts, draft->part_count};
    point_cloud cloud;
    TRY(fill_shapes(reader, draft->element, whole, draft->how, &cloud));
    draft->particles = ARENA_ARRAY(reader->scratch, particle_draft, cloud.count);
    if (!draft->particles ||
        !sample_order(&cloud, vec3_load(grid->lower), grid->cell, reader->scratch))
        return error_no_memory(reader->report->error);
    for (size_t p = 0; p < (size_t)cloud.count; p++) {
        const vec3 point = vec3_load(cloud.points + 3 * p);
        draft->particles[p] = (particle_draft){{point[0], point[1], point[2]},
                                               cloud.volume / cloud.count,
                                               .source = region_owner(whole, point)};
    }
    draft->body->count = draft->particle_count = cloud.count;
    draft->body->positions =
        arena_copy(reader->report->memory, cloud.points, 3 * sizeof(double) * (size_t)cloud.count);
    return draft->body->positions ? PB_OK : error_no_memory(reader->report->error);
}

static pb_status read_body(mjcf_reader *reader, const xml_element *element)
{
    mpm_description *mpm = &reader->scene->mpm;
    mpm_body_description body = {0};
    body_draft draft = {.reader = reader, .element = element, .body = &body};
    TRY(define_prefix(reader, element, mpm->body_count, &body.origin));
    attributes from = attributes_of(reader, element);
    body.material = read_keyword(&from, "material", MATERIAL_WORDS, MATERIAL_COROTATED);
    TRY(from.status);
    XML_EACH_CHILD (child, element) {
        TRY(element_expect(reader->report, child, "shape group"));
        if (xml_is(child, "group")) TRY(read_group(&draft, child));
    }
    TRY(read_own_attributes(&draft, &from));
    XML_EACH_CHILD (child, element)
        if (xml_is(child, "shape")) TRY(read_body_shape(&draft, child));
    TRY(fill_body(&draft));
    TRY(settle_traits(&draft));
    APPEND(reader, mpm->bodies, mpm->body_count, body);
    return PB_OK;
}

pb_status read_mpm(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "mpm") TRY(read_body(reader, element));
    return PB_OK;
}
