// <sap>: the settings of the SAP coupler. Another coupler checks them, and does not use them.
#include "src/io/mjcf/reader.h"

// Stiction is a thousand times stiffer than the bodies, and a pile takes some hundreds.
enum { USUAL_ITERATIONS = 1000 };

enum { MOST_RESOLUTION = 64 };

static void read_surfaces(attributes *from, sap_surfaces_description *to)
{
    to->is_hydroelastic = read_keyword(from, "contact", "point hydroelastic", to->is_hydroelastic);
    const char *const names[] = {"surface_stiffness", "fem_modulus", "rigid_modulus"};
    double *const values[] = {&to->stiffness, &to->soft_modulus, &to->rigid_modulus};
    for (int i = 0; i < 3; i++)
        if (read_amount(from, names[i], values[i]) && *values[i] == 0)
            attributes_fail(from, "%s must be positive", names[i]);
    if (read_integer(from, "resolution", &to->resolution) &&
        (to->resolution < 2 || to->resolution > MOST_RESOLUTION))
        attributes_fail(from, "resolution is %d, but must be from 2 to %d", to->resolution,
                        MOST_RESOLUTION);
}

static pb_status read_section(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    double *settings = reader->rigid->options.sap;
    read_amount(&from, "stiffness", &settings[SAP_STIFFNESS]);
    read_amount(&from, "dissipation_time", &settings[SAP_DISSIPATION_TIME]);
    read_amount(&from, "beta", &settings[SAP_BETA]);
    read_amount(&from, "sigma", &settings[SAP_SIGMA]);
    if (settings[SAP_STIFFNESS] == 0) attributes_fail(&from, "stiffness must be positive");
    if (settings[SAP_SIGMA] == 0) attributes_fail(&from, "sigma must be positive");
    read_surfaces(&from, &reader->scene->sap.surfaces);
    return attributes_end_leaf(&from);
}

pb_status read_sap(mjcf_reader *reader)
{
    static const double usual[SAP_SETTING_COUNT] = {1e8, 0.1, 1, 1e-3};
    rigid_options *options = &reader->rigid->options;
    memcpy(options->sap, usual, sizeof usual);
    EACH_SECTION (element, reader, "sap") TRY(read_section(reader, element));
    if (reader->scene->coupling.kind != COUPLER_SAP) return PB_OK;
    options->is_sap = options->is_damped_within = options->is_elliptic = true;
    options->method = METHOD_NEWTON;
    if (!options->has_cap) options->iterations = USUAL_ITERATIONS;
    return PB_OK;
}
