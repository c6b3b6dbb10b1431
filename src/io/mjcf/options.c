// <option>, <flag> and the caller's overrides of both.
#include "src/io/mjcf/reader.h"

#define SWITCH_WORDS "disable enable"

enum {
    LEAST_ITERATIONS = 100,
    FEW_ITERATIONS = 20, // a file's cap below this would have stopped solves early
    LAST_ACTUATOR_GROUP = 30,
    INTEGRATOR_IMPLICIT = INTEGRATOR_RK4 + 1,
    METHOD_PGS = METHOD_CG + 1
};

// Settings that cannot be followed as they stand. They are judged when the last override is in,
// so each is the element that last asked for it, or NULL.
typedef struct {
    const xml_element *implicit, *pgs, *noslip, *few_iterations, *sleep, *diagexact;
} requests;

// Notes the element if the value, which is negative where the attribute is absent, asks for it.
static void note(const xml_element **request, const attributes *from, double value)
{
    if (value >= 0) *request = value > 0 ? from->element : NULL;
}

static void read_switch(attributes *from, const char *name, bool *is_enabled)
{
    *is_enabled = read_keyword(from, name, SWITCH_WORDS, *is_enabled);
}

static void read_flags(mjcf_reader *reader, attributes *from, requests *asked)
{
    rigid_flags *flags = &reader->rigid->options.flags;
    const int passive = read_keyword(from, "passive", SWITCH_WORDS, -1);
    if (passive >= 0) flags->spring = flags->damper = passive;
    read_switch(from, "constraint", &flags->constraint);
    read_switch(from, "frictionloss", &flags->frictionloss);
    read_switch(from, "limit", &flags->limit);
    read_switch(from, "contact", &flags->contact);
    read_switch(from, "spring", &flags->spring);
    read_switch(from, "damper", &flags->damper);
    read_switch(from, "gravity", &flags->gravity);
    read_switch(from, "clampctrl", &flags->clampctrl);
    read_switch(from, "warmstart", &flags->warmstart);
    read_switch(from, "filterparent", &flags->filterparent);
    read_switch(from, "actuation", &flags->actuation);
    read_switch(from, "refsafe", &flags->refsafe);
    read_switch(from, "eulerdamp", &flags->eulerdamp);
    read_switch(from, "equality", &flags->equality);
    read_switch(from, "sensor", &flags->sensor);
    note(&reader->override.enabled_by, from, read_keyword(from, "override", SWITCH_WORDS, -1));
    note(&asked->sleep, from, read_keyword(from, "sleep", SWITCH_WORDS, -1));
    note(&asked->diagexact, from, read_keyword(from, "diagexact", SWITCH_WORDS, -1));
    static const char *const unused[] = {"autoreset",   "energy",    "fwdinv",
                                         "invdiscrete", "island",    "midphase",
                                         "multiccd",    "nativeccd", "sensornoise"};
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++)
        (void)read_keyword(from, unused[i], SWITCH_WORDS, 0);
}

static void read_positive(attributes *from, const char *name, double *value)
{
    if (read_amount(from, name, value) && *value == 0)
        attributes_fail(from, "%s must be positive", name);
}

// A count of at least `least`, or -1 where the attribute is absent.
static int read_count(attributes *from, const char *name, int least)
{
    int count = -1;
    if (read_integer(from, name, &count) && count < least)
        attributes_fail(from, "%s must be at least %d", name, least);
    return count;
}

// A file with the root <mujoco> stays one that MuJoCo loads.
static void require_own_root(const mjcf_reader *reader, attributes *from, const char *name)
{
    if (!xml_is(reader->root, "pullback") && !xml_is(from->element, OVERRIDE_TAG))
        attributes_fail(from, "%s is not MJCF: it needs the root <pullback version=\"1\">", name);
}

static void read_stepping(mjcf_reader *reader, attributes *from, requests *asked)
{
    read_positive(from, "timestep", &reader->scene->timestep);
    const char *text = xml_value(from->element, "substeps");
    const int substeps = text && word_index("auto", text, true) == 0
                             ? read_keyword(from, "substeps", "auto", 0)
                             : read_count(from, "substeps", 1);
    if (substeps > MOST_SUBSTEPS)
        attributes_fail(from, "substeps is %d, but may be at most %d", substeps, MOST_SUBSTEPS);
    if (substeps >= 0) reader->scene->substeps = substeps;
    if (substeps >= 0) require_own_root(reader, from, "substeps");
    const int integrator = read_keyword(from, "integrator", "Euler implicitfast RK4 implicit", -1);
    if (integrator < 0) return;
    note(&asked->implicit, from, integrator == INTEGRATOR_IMPLICIT);
    reader->rigid->options.integrator = asked->implicit ? INTEGRATOR_IMPLICITFAST : integrator;
}

static void read_solver(rigid_options *options, attributes *from, requests *asked)
{
    const int method = read_keyword(from, "solver", "Newton CG PGS", -1);
    if (method >= 0) {
        note(&asked->pgs, from, method == METHOD_PGS);
        options->method = asked->pgs ? METHOD_NEWTON : method;
    }
    const bool is_override = from->element && xml_is(from->element, OVERRIDE_TAG);
    const int cap = read_count(from, "iterations", is_override);
    if (cap >= 0) {
        note(&asked->few_iterations, from, !is_override && cap < FEW_ITERATIONS);
        options->has_cap = is_override || cap > LEAST_ITERATIONS;
        options->iterations = options->has_cap ? cap : LEAST_ITERATIONS;
    }
    read_amount(from, "tolerance", &options->tolerance);
    read_positive(from, "impratio", &options->impratio);
    options->is_elliptic = read_keyword(from, "cone", "pyramidal elliptic", options->is_elliptic);
    note(&asked->noslip, from, read_count(from, "noslip_iterations", 0));
}

// These are checked, so that a mistyped override is caught, and have no effect.
static void read_unused(attributes *from)
{
    static const char *const numbers[] = {"ls_iterations",   "ls_tolerance",   "noslip_tolerance",
                                          "ccd_iterations",  "ccd_tolerance",  "sdf_iterations",
                                          "sdf_initpoints",  "mpr_iterations", "mpr_tolerance",
                                          "sleep_tolerance", "apirate"};
    double ignored;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        read_amount(from, numbers[i], &ignored);
    (void)read_keyword(from, "jacobian", "dense sparse auto", 0);
}

// The sections of a file add up; an override replaces them.
static void read_disabled_groups(mjcf_reader *reader, attributes *from)
{
    static const char name[] = "actuatorgroupdisable";
    if (xml_is(from->element, OVERRIDE_TAG) && xml_value(from->element, name))
        reader->disabled_groups = 0;
    int groups[LAST_ACTUATOR_GROUP + 1];
    const int count = read_integers(from, name, 0, LAST_ACTUATOR_GROUP + 1, groups);
    for (int i = 0; i < count; i++) {
        if (groups[i] >= 0 && groups[i] <= LAST_ACTUATOR_GROUP)
            reader->disabled_groups |= 1U << groups[i];
        else
            attributes_fail(from, "%s takes groups from 0 to %d", name, LAST_ACTUATOR_GROUP);
    }
}

static void read_option(mjcf_reader *reader, attributes *from, requests *asked)
{
    read_stepping(reader, from, asked);
    rigid_options *options = &reader->rigid->options;
    read_solver(options, from, asked);
    if (read_amount(from, "softening", &options->softening))
        require_own_root(reader, from, "softening");
    const int coupler = read_keyword(from, "coupler", COUPLER_WORDS, -1);
    if (coupler >= 0) reader->scene->coupling.kind = coupler;
    if (coupler >= 0) require_own_root(reader, from, "coupler");
    read_numbers(from, "gravity", 3, 3, options->gravity);
    read_amount(from, "density", &options->density);
    read_amount(from, "viscosity", &options->viscosity);
    read_numbers(from, "wind", 3, 3, options->wind);
    read_numbers(from, "magnetic", 3, 3, reader->scene->sensors.magnetic);
    read_number(from, "o_margin", &reader->override.margin);
    read_amounts(from, "o_friction", 1, 5, reader->override.friction);
    read_softness(from, "o_solref", "o_solimp", &reader->override.softness);
    read_disabled_groups(reader, from);
    read_unused(from);
}

static pb_status read_section(mjcf_reader *reader, const xml_element *section, requests *asked)
{
    attributes from = attributes_of(reader, section);
    read_option(reader, &from, asked);
    TRY(attributes_end(&from));
    XML_EACH_CHILD (flag, section) {
        TRY(element_expect(reader->report, flag, "flag"));
        from = attributes_of(reader, flag);
        read_flags(reader, &from, asked);
        TRY(attributes_end_leaf(&from));
    }
    return PB_OK;
}

static pb_status read_override(mjcf_reader *reader, pb_override given, origin where,
                               requests *asked)
{
    const xml_attribute attribute = {given.name, given.value};
    const xml_element stand_in = {.tag = OVERRIDE_TAG,
                                  .file = where.file,
                                  .line = where.line,
                                  .attributes =
                                      arena_copy(reader->scratch, &attribute, sizeof attribute),
                                  .attribute_count = 1};
    const xml_element *element = arena_copy(reader->scratch, &stand_in, sizeof stand_in);
    if (!stand_in.attributes || !element) return error_no_memory(reader->report->error);
    attributes from = attributes_of(reader, element);
    // "gravity" is both an option and a flag: the value tells which is meant.
    const bool is_switch = word_index(SWITCH_WORDS, given.value, true) >= 0;
    if (is_switch) read_flags(reader, &from, asked);
    read_option(reader, &from, asked);
    if (!is_switch) read_flags(reader, &from, asked);
    return attributes_end(&from);
}

// <override> stands for what a caller would give, so its attributes follow a caller's rules.
static pb_status read_written_overrides(mjcf_reader *reader, const xml_element *section,
                                        requests *asked)
{
    XML_EACH_CHILD (child, section) TRY(element_expect(reader->report, child, ""));
    for (int i = 0; i < section->attribute_count; i++) {
        const pb_override given = {section->attributes[i].name, section->attributes[i].value};
        const pb_status status = read_override(reader, given, xml_origin(section), asked);
        if (status == PB_OK) continue;
        if (status != PB_ERROR_ARGUMENT) return status;
        if (reader->report->error) reader->report->error->status = PB_ERROR_SCENE;
        return PB_ERROR_SCENE;
    }
    return PB_OK;
}

static pb_status answer(mjcf_reader *reader, requests asked)
{
    const rigid_flags flags = reader->rigid->options.flags;
    const struct {
        const xml_element *element;
        bool matters, is_refused;
        const char *text;
    } answers[] = {
        {asked.implicit, true, true, "integrator=\"implicit\" (implicitfast is the nearest)"},
        {asked.sleep, true, true, "sleep=\"enable\""},
        {asked.diagexact, flags.constraint, true, "diagexact=\"enable\""},
        {asked.pgs, true, false,
         "the PGS solver is replaced by Newton, which has the same minimum"},
        {asked.noslip, flags.constraint, false,
         "noslip_iterations is passed over: contacts creep as they do without it"},
        {asked.few_iterations, flags.constraint, false,
         "iterations is raised to 100, because gradients are those of a converged solve"},
    };
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        if (!answers[i].element || !answers[i].matters) continue;
        TRY((answers[i].is_refused ? element_unsupported : element_warning)(
            reader->report, answers[i].element, "%s", answers[i].text));
    }
    return PB_OK;
}

static void start_with_defaults(mjcf_reader *reader)
{
    reader->scene->timestep = 0.002;

    reader->rigid->options = (rigid_options){.iterations = LEAST_ITERATIONS,
                                             .tolerance = 1e-8,
                                             .impratio = 1,
                                             .gravity = {0, 0, -9.81},
                                             .flags = {.constraint = true,
                                                       .frictionloss = true,
                                                       .limit = true,
                                                       .contact = true,
                                                       .spring = true,
                                                       .damper = true,
                                                       .gravity = true,
                                                       .clampctrl = true,
                                                       .warmstart = true,
                                                       .filterparent = true,
                                                       .actuation = true,
                                                       .refsafe = true,
                                                       .eulerdamp = true,
                                                       .equality = true,
                                                       .sensor = true}};
    reader->scene->sensors.magnetic[1] = -0.5;
    const pair_description *pair = &built_in_class.pair.pair;
    reader->override.softness = pair->softness;
    memcpy(reader->override.friction, pair->friction, sizeof pair->friction);
}

pb_status read_options(mjcf_reader *reader, const pb_load_options *options)
{
    start_with_defaults(reader);
    requests asked = {0};
    EACH_SECTION (section, reader, "option") TRY(read_section(reader, section, &asked));
    EACH_SECTION (section, reader, "override") TRY(read_written_overrides(reader, section, &asked));
    for (size_t i = 0; i < options->override_count; i++)
        TRY(read_override(reader, options->overrides[i], (origin){.file = reader->root->file},
                          &asked));
    return answer(reader, asked);
}
