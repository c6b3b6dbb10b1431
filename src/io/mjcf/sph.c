// <sph>: liquids of smoothed particles.
#include "src/io/mjcf/particle_body.h"
#include "src/io/mjcf/shared_setting.h"

#define SOLVE_NAMES "sweeps tolerance divergence_sweeps divergence_tolerance"

static const double USUAL_SPH_SPACING = 0.02; // [m]

static const particle_rules rules = {
    {"method", SPH_METHOD_WORDS, sph_properties, SPH_PROPERTY_COUNT},
    .positive = 1U << SPH_VOLUME | 1U << SPH_DENSITY | 1U << SPH_STIFFNESS,
    .of_whole_body = 1U << SPH_TENSION,
    .density = SPH_DENSITY,
    .volume = SPH_VOLUME,
    .liquids = ~0U,
    .child_tags = "",
    .particle_bytes = 1000};

static void read_solve(attributes *from, const char *sweeps, const char *tolerance,
                       sph_sweep_settings *to)
{
    const sph_sweep_settings before = *to;
    int range[2] = {to->least, to->most};
    if (read_integers(from, sweeps, 1, 2, range) == 1) range[1] = range[0];
    if (range[0] < 0 || range[0] > range[1] || range[1] > MOST_SPH_SWEEPS)
        attributes_fail(from,
                        "%s is %d to %d: give the least and then the most, from 0 to %d, or one "
                        "number for both",
                        sweeps, range[0], range[1], MOST_SPH_SWEEPS);
    to->least = range[0], to->most = range[1];
    if (read_number(from, tolerance, &to->tolerance) && !(to->tolerance > 0 && to->tolerance < 1))
        attributes_fail(from,
                        "%s is %g: give the share by which the liquid may be compressed, such as "
                        "0.0005",
                        tolerance, to->tolerance);
    check_shared_setting(from, sweeps, to->least != before.least || to->most != before.most);
    check_shared_setting(from, tolerance, to->tolerance != before.tolerance);
}

static pb_status read_shared_settings(mjcf_reader *reader, sph_description *sph)
{
    const rigid_options *options = &reader->scene->rigid.options;
    sph->domain = reader->scene->domain;
    if (options->flags.gravity) memcpy(sph->gravity, options->gravity, sizeof sph->gravity);
    sph->density_sweeps = USUAL_DENSITY_SWEEPS;
    sph->divergence_sweeps = USUAL_DIVERGENCE_SWEEPS;
    EACH_SECTION (element, reader, "sph") {
        attributes from = attributes_of(reader, element);
        const sph_method before = sph->method;
        sph->method = read_keyword(&from, "method", SPH_METHOD_WORDS, (int)before);
        check_shared_setting(&from, "method", sph->method != before);
        read_solve(&from, "sweeps", "tolerance", &sph->density_sweeps);
        read_solve(&from, "divergence_sweeps", "divergence_tolerance", &sph->divergence_sweeps);
        if (sph->density_sweeps.most == 0)
            attributes_fail(&from, "with no sweeps the liquid has no pressure: allow 1 or more");
        TRY(from.status);
    }
    return PB_OK;
}

static pb_status open_body(body_draft *draft, int index, sph_body_description *body)
{
    attributes from = attributes_of(draft->reader, draft->element);
    pass_over(&from, "method " SOLVE_NAMES);
    const char *names = SOLVE_NAMES;
    for (listed_word name; take_word(&names, &name);)
        if (xml_value(draft->element, name.text))
            require_material(&rules.table, draft->material, &from, name.text,
                             1U << SPH_DIVERGENCE_FREE);
    if (read_number(&from, "speed", &body->speed) && !(body->speed > 0 && body->speed < 1e30))
        attributes_fail(&from,
                        "speed is %g: give the greatest that the liquid will reach, in m/s, or "
                        "leave it out for an estimate",
                        body->speed);
    return open_particle_body(draft, &from, index);
}

pb_status read_sph(mjcf_reader *reader)
{
    sph_description *sph = &reader->scene->sph;
    TRY(read_shared_settings(reader, sph));
    body_draft *drafts = NULL;
    int count = 0;
    EACH_SECTION (element, reader, "sph") {
        body_draft draft = {reader, element, &rules, (int)sph->method,
                            .how = {SAMPLING_REGULAR, .spacing = USUAL_SPH_SPACING}};
        sph_body_description body = {0};
        TRY(open_body(&draft, count, &body));
        APPEND(reader, sph->bodies, sph->body_count, body);
        APPEND_IN(reader, reader->scratch, drafts, count, draft);
    }
    TRY(fill_particle_bodies(reader, drafts, count));
    for (int b = 0; b < count; b++) {
        sph_body_description *body = &sph->bodies[b];
        body->particles = drafts[b].body;
        memcpy(body->properties, drafts[b].properties, sizeof body->properties);
    }
    return PB_OK;
}
