// Reading UTF-8 that may be broken, as a path or a message cut short can be.
#ifndef IO_UTF8_H
#define IO_UTF8_H

#include <stdint.h>

enum { UTF8_REPLACEMENT = 0xfffd };

// Returns the character at *text and moves past it. A bad byte gives UTF8_REPLACEMENT.
static inline uint32_t utf8_next(const char **text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return UTF8_REPLACEMENT;
    const int more = bytes[0] < 0xe0 ? 1 : bytes[0] < 0xf0 ? 2 : 3;
    uint32_t code = bytes[0] & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return UTF8_REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < smallest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return UTF8_REPLACEMENT;
    *text += more;
    return code;
}

#endif
