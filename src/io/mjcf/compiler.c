// <compiler>: units, and how masses are found.
#include "src/io/mjcf/reader.h"

static void read_angles(attributes *from, compiler_settings *settings)
{
    const bool is_radian = read_keyword(from, "angle", "degree radian", settings->angle_unit == 1);
    settings->angle_unit = is_radian ? 1 : PI / 180;
    const char *sequence = read_text(from, "eulerseq");
    if (!sequence) return;
    if (strlen(sequence) == 3 && strspn(sequence, "xyzXYZ") == 3)
        memcpy(settings->euler_sequence, sequence, sizeof settings->euler_sequence);
    else
        attributes_fail(from, "eulerseq is \"%s\", but must be three of x, y, z, X, Y, Z",
                        sequence);
}

static pb_status read_section(mjcf_reader *reader, const xml_element *section)
{
    compiler_settings *settings = &reader->compiler;
    attributes from = attributes_of(reader, section);
    read_angles(&from, settings);
    read_boolean(&from, "autolimits", &settings->autolimits);
    read_boolean(&from, "balanceinertia", &settings->balance_inertia);
    read_boolean(&from, "alignfree", &settings->align_free);
    read_boolean(&from, "discardvisual", &settings->discard_visual);
    settings->inertia_from_geoms =
        read_keyword(&from, "inertiafromgeom", CHOICE_WORDS, (int)settings->inertia_from_geoms);
    read_integers(&from, "inertiagrouprange", 2, 2, settings->inertia_groups);
    read_amount(&from, "boundmass", &settings->least_mass);
    read_amount(&from, "boundinertia", &settings->least_inertia);
    read_number(&from, "settotalmass", &settings->total_mass);
    read_boolean(&from, "fusestatic", &settings->fuse_static);
    if (read_keyword(&from, "coordinate", "local global", 0))
        attributes_fail(&from, "global coordinates are no longer part of MJCF: load and save the "
                               "file with MuJoCo 2.3.3 to convert it");
    const char *assets = read_text(&from, "assetdir"), *meshes = read_text(&from, "meshdir");
    if (meshes || assets) settings->mesh_folder = meshes ? meshes : assets;
    read_boolean(&from, "strippath", &settings->strip_path);
    read_boolean(&from, "fitaabb", &settings->fits_bounds);
    if (xml_value(section, "conflict"))
        settings->merges_options = read_keyword(&from, "conflict", "warning merge error", 0) == 1;
    pass_over(&from, "texturedir usethread saveinertial convexhull exactmeshinertia");
    TRY(attributes_end(&from));
    XML_EACH_CHILD (child, section) TRY(element_expect(reader->report, child, "lengthrange"));
    return PB_OK;
}

pb_status read_compiler(mjcf_reader *reader)
{
    reader->compiler = (compiler_settings){.angle_unit = PI / 180,
                                           .euler_sequence = "xyz",
                                           .autolimits = true,
                                           .inertia_from_geoms = CHOICE_AUTO,
                                           .inertia_groups = {0, 5}};
    EACH_SECTION (section, reader, "compiler") TRY(read_section(reader, section));
    return PB_OK;
}
