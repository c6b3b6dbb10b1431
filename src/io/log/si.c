#include "src/io/log/si.h"

#include <string.h>
#include <strings.h>

#include "src/math/vec3.h"

double unit_in_si(const char *unit)
{
    static const struct {
        const char *name;
        double size;
    } known[] = {{"deg", PI / 180},    {"degree", PI / 180}, {"degrees", PI / 180},
                 {"\u00b0", PI / 180}, {"dps", PI / 180},    {"rpm", PI / 30},
                 {"rev", 2 * PI},      {"mrad", 1e-3},       {"mm", 1e-3},
                 {"cm", 1e-2}};
    const size_t length = strcspn(unit, "/)]");
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strlen(known[i].name) == length && strncasecmp(known[i].name, unit, length) == 0)
            return known[i].size;
    return 1;
}
