#include "src/io/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A locale changes nothing in %g but the radix, which may be several bytes long.
static void use_point(char *text)
{
    char *radix = text + strspn(text, "-0123456789");
    if (*radix == '\0' || *radix == 'e') return;
    const char *fraction = radix + strcspn(radix, "0123456789");
    *radix = '.';
    memmove(radix + 1, fraction, strlen(fraction) + 1);
}

decimal decimal_from(double value)
{
    if (value == 0 && signbit(value)) return (decimal){"-0.0"}; // "-0" is read as an integer
    decimal number;
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (digits == 17 || strtod(number.text, NULL) == value) break;
    }
    if (isfinite(value)) use_point(number.text);
    return number;
}
