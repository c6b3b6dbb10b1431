// Attributes that several kinds of entity share: softness, limits, springs.
#include "src/io/mjcf/reader.h"

void read_softness(attributes *from, const char *solref, const char *solimp,
                   softness_description *softness)
{
    read_numbers(from, solref, 1, 2, softness->solref);
    read_numbers(from, solimp, 1, 5, softness->solimp);
}

void read_limit(attributes *from, const char *limited, const char *range, limit_draft *limit)
{
    limit->limited = read_keyword(from, limited, CHOICE_WORDS, (int)limit->limited);
    read_numbers(from, range, 2, 2, limit->range);
}

void read_condim(attributes *from, int *condim)
{
    if (read_integer(from, "condim", condim) && *condim != 1 && *condim != 3 && *condim != 4 &&
        *condim != 6)
        attributes_fail(from, "condim is %d, but must be 1, 3, 4 or 6", *condim);
}

void read_coordinate(attributes *from, coordinate_draft *coordinate)
{
    read_numbers(from, "stiffness", 1, POLYNOMIAL_TERMS, coordinate->stiffness);
    read_numbers(from, "damping", 1, POLYNOMIAL_TERMS, coordinate->damping);
    if (coordinate->damping[0] < 0) attributes_fail(from, "damping is negative");
    read_amount(from, "frictionloss", &coordinate->frictionloss);
    read_amount(from, "armature", &coordinate->armature);
    read_number(from, "margin", &coordinate->margin);
    read_limit(from, "limited", "range", &coordinate->limit);
    read_limit(from, "actuatorfrclimited", "actuatorfrcrange", &coordinate->actuator_force);
    read_softness(from, "solreflimit", "solimplimit", &coordinate->limit_softness);
    read_softness(from, "solreffriction", "solimpfriction", &coordinate->friction_softness);
    pass_over(from, "group user");
}

pb_status settle_softness(mjcf_reader *reader, const xml_element *element, const char *solref,
                          softness_description *softness)
{
    if ((softness->solref[0] > 0) == (softness->solref[1] > 0)) return PB_OK;
    memcpy(softness->solref, built_in_class.pair.pair.softness.solref, sizeof softness->solref);
    return element_warning(reader->report, element,
                           "%s has mixed signs, and is replaced by the default, 0.02 1", solref);
}

pb_status settle_limit(mjcf_reader *reader, const xml_element *element, const char *range,
                       limit_draft limit, bool *is_limited)
{
    const bool is_given = any_nonzero(limit.range, 2);
    const double width = limit.range[1] - limit.range[0];
    *is_limited = limit.limited != CHOICE_FALSE && width > 0;
    if (limit.limited == CHOICE_FALSE || (limit.limited == CHOICE_AUTO && !is_given)) return PB_OK;
    if (limit.limited == CHOICE_AUTO && !reader->compiler.autolimits)
        return element_error(reader->report, element,
                             "%s is given, but autolimits is off: say whether it is limited",
                             range);
    if (width > 0) return PB_OK;
    if (width == 0 && limit.limited == CHOICE_AUTO)
        return element_warning(reader->report, element, "%s is empty, so it is no limit", range);
    return element_error(reader->report, element,
                         is_given ? "%s must go from a lower to a higher value"
                                  : "it is limited, but has no %s",
                         range);
}

pb_status settle_coordinate(mjcf_reader *reader, const xml_element *element,
                            coordinate_draft *coordinate)
{
    if (any_nonzero(coordinate->stiffness + 1, POLYNOMIAL_TERMS - 1))
        TRY(element_unsupported(reader->report, element, "the nonlinear part of stiffness"));
    if (any_nonzero(coordinate->damping + 1, POLYNOMIAL_TERMS - 1))
        TRY(element_unsupported(reader->report, element, "the nonlinear part of damping"));
    TRY(settle_softness(reader, element, "solreflimit", &coordinate->limit_softness));
    return settle_softness(reader, element, "solreffriction", &coordinate->friction_softness);
}
