#include "src/io/mjcf/mjcf.h"

#include "src/io/mjcf/expansion.h"
#include "src/io/mjcf/hybrid.h"
#include "src/io/mjcf/instruments.h"

#define SECTION_TAGS                                                                          \
    "compiler option default worldbody contact tendon actuator keyframe equality deformable " \
    "sensor extension asset visual size statistic custom set override extends " PHYSICS_TAGS

static pb_status read_root(mjcf_reader *reader)
{
    const xml_element *root = reader->root;
    if (xml_is(root, "mujocoinclude"))
        return report_error(reader->report, xml_origin(root),
                            "<mujocoinclude> is a part of a scene: load the file that includes it");
    if (!xml_is(root, "mujoco") && !xml_is(root, "pullback"))
        return report_error(reader->report, xml_origin(root),
                            "the root element is <%s>, not <mujoco>, <pullback> or <robot>",
                            root->tag);
    attributes from = attributes_of(reader, root);
    const char *name = read_text(&from, "model");
    if (xml_is(root, "pullback")) pass_over(&from, "version");
    TRY(attributes_end(&from));
    if (name && *name) {
        reader->scene->name = arena_format(reader->report->memory, "%s", name);
        if (!reader->scene->name) return error_no_memory(reader->report->error);
    } else {
        const char *slash = strrchr(root->file, '/');
        reader->scene->name = slash ? slash + 1 : root->file;
    }
    XML_EACH_CHILD (section, root) {
        if (word_index("extends set override " PHYSICS_TAGS, section->tag, false) >= 0 &&
            !xml_is(root, "pullback") && !xml_is(section, "ghost"))
            return element_error(
                reader->report, section,
                "MJCF has no such element: make the root <pullback version=\"1\">");
        TRY(element_expect(reader->report, section, SECTION_TAGS));
    }
    return PB_OK;
}

static pb_status refuse_flex(mjcf_reader *reader, const xml_element *element)
{
    if (xml_is(element, "skin")) return PB_OK;
    return element_unsupported(reader->report, element, "a deformable body");
}

pb_status open_source(mjcf_reader *reader, mjcf_source *host)
{
    TRY(read_root(reader));
    TRY(read_compiler(reader));
    const mjcf_source own = {.root = reader->root, .host = host, .compiler = reader->compiler};
    reader->own = arena_copy(reader->scratch, &own, sizeof own);
    return reader->own ? enter_source(reader, reader->root)
                       : error_no_memory(reader->report->error);
}

// Sections may come in any order and more than once, so each kind is read in a pass of its own.
pb_status read_mjcf_scene(mjcf_reader *reader, const pb_load_options *options)
{
    TRY(catalogue_make(options, reader->report->memory, &reader->extensions,
                       reader->report->error));
    TRY(open_source(reader, NULL));
    reader->scene->origin = xml_origin(reader->root);
    TRY(read_options(reader, options));
    TRY(expand_scene(reader, &(expansion_totals){0}));
    TRY(read_defaults(reader));
    TRY(read_assets(reader));
    if (reader->is_ghost) TRY(refuse_settings(reader, "a ghost's file"));
    if (reader->is_ghost) return read_ghost_bodies(reader);
    TRY(write_skeletons(reader));
    TRY(read_bodies(reader));
    TRY(read_domain(reader));
    TRY(read_mpm(reader));
    TRY(read_hybrid(reader));
    TRY(read_fem(reader));
    TRY(read_springs(reader));
    TRY(read_heat(reader));
    TRY(read_couplings(reader));
    TRY(read_tools(reader));
    TRY(read_sph(reader));
    TRY(read_pbd(reader));
    TRY(read_attachments(reader));
    TRY(read_sections(reader, "deformable", "flex skin", refuse_flex));
    TRY(read_contacts(reader));
    TRY(exclude_overlaps(reader));
    TRY(read_tendons(reader));
    TRY(read_equalities(reader));
    TRY(read_actuators(reader));
    TRY(mention_missing_meshes(reader));
    TRY(read_sensors(reader));
    TRY(simplify(reader));
    renumber_sensors(reader);
    TRY(sort_pairs(reader));
    scale_to_total_mass(reader);
    TRY(read_targets(reader));
    TRY(read_forces(reader));
    TRY(read_smoke(reader));
    TRY(read_sap(reader));
    TRY(read_ipc(reader));
    TRY(read_signals(reader));
    TRY(read_keyframes(reader));
    TRY(read_settings(reader));
    return read_ghosts(reader);
}

pb_status mjcf_read(arena *scratch, load_report *report, xml_element *root,
                    const pb_load_options *options, scene_description *scene)
{
    *scene = (scene_description){0};
    mjcf_reader reader = {.scratch = scratch,
                          .report = report,
                          .c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
                          .package_path = options->package_path,
                          .root = root,
                          .scene = scene,
                          .rigid = &scene->rigid};
    if (!reader.c_locale) return error_no_memory(report->error);
    const pb_status status = read_mjcf_scene(&reader, options);
    freelocale(reader.c_locale);
    return status;
}
