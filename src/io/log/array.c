#include "src/io/log/array.h"

#include <math.h>
#include <stdlib.h>

#include "src/io/log/units.h"

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_LENGTH = sizeof MAGIC - 1, IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

bool array_has_magic(file_text bytes)
{
    return bytes.length >= MAGIC_LENGTH && memcmp(bytes.bytes, MAGIC, MAGIC_LENGTH) == 0;
}

// The value of a key in the header, which is a Python dictionary; "" if the key is not there.
static const char *value_of(file_text header, const char *key)
{
    const char *found = memmem(header.bytes, header.length, key, strlen(key));
    if (!found) return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

// Such as "<f8" or "<M8[ns]", after its quote.
static bool read_type(const char *text, npy_array *array)
{
    array->kind = 'V';
    if (*text == '[') return true;
    if (!*text || !strchr("<>|=", *text) || !text[1]) return false;
    array->is_swapped = *text == (IS_BIG_ENDIAN ? '<' : '>');
    array->kind = text[1];
    char *end;
    array->item_size = strtoul(text + 2, &end, 10);
    if (array->item_size > UINT32_MAX) return false;
    if (array->kind == 'U') array->item_size *= sizeof(uint32_t);
    const cell unit = {end + 1, *end == '[' ? strcspn(end + 1, "]") : 0, false};
    array->seconds = unit.length == 1 && *unit.start == 'm' ? 60 : unit_seconds(unit);
    return true;
}

static bool read_shape(const char *text, npy_array *array)
{
    if (*text++ != '(') return false;
    for (array->count = 1; is_digit(*text); text += strspn(text, "L, ")) {
        if (array->rank == MOST_ARRAY_AXES) return false;
        char *end;
        const size_t extent = array->shape[array->rank++] = strtoull(text, &end, 10);
        if (__builtin_mul_overflow(array->count, extent, &array->count)) return false;
        text = end;
    }
    return *text == ')';
}

const char *array_parse(file_text bytes, npy_array *array)
{
    *array = (npy_array){0};
    if (!array_has_magic(bytes) || bytes.length < MAGIC_LENGTH + 6) return "is not an NPY array";
    const unsigned char *version = (const unsigned char *)bytes.bytes + MAGIC_LENGTH;
    if (*version < 1 || *version > 3) return "has a version of NPY that is not known";
    const size_t width = *version == 1 ? 2 : 4, start = MAGIC_LENGTH + 2 + width;
    file_text header = {bytes.bytes + start, 0};
    for (size_t i = 0; i < width; i++) header.length |= (size_t)version[2 + i] << 8 * i;
    if (header.length > bytes.length - start) return "is cut short";
    if (!read_type(value_of(header, "'descr"), array)) return "has a damaged header";
    if (array->kind == 'V') return NULL;
    if (!read_shape(value_of(header, "'shape"), array))
        return "has a damaged header, or more than 8 axes";
    array->is_fortran = *value_of(header, "'fortran_order") == 'T';
    array->items = header.bytes + header.length;
    const size_t room = bytes.length - start - header.length;
    return array->item_size && array->count > room / array->item_size ? "is cut short" : NULL;
}

const char *array_refusal(const npy_array *array)
{
    const size_t size = array->item_size;
    const bool is_whole = size == 1 || size == 2 || size == 4 || size == 8;
    switch (array->kind) {
    case 'O': return "holds pickled objects, which are never loaded: save it with dtype=float";
    case 'V': return "holds records: save each of their fields as an array";
    case 'c': return "holds complex numbers: save the real and imaginary parts apart";
    case 'S':
    case 'U': return "holds text, not numbers";
    case 'b':
    case 'i':
    case 'u':
        if (is_whole) return NULL;
        break;
    case 'f':
        if ((is_whole && size > 1) || size == sizeof(long double)) return NULL;
        break;
    case 'm':
    case 'M':
        if (size == 8 && !isnan(array->seconds)) return NULL;
        break;
    default: break;
    }
    return "has a type that is not known: save it with dtype=float";
}

typedef union {
    uint8_t u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    float f4;
    double f8;
    long double longest;
    unsigned char bytes[sizeof(long double)];
} item_bits;

static item_bits load(const char *from, size_t size, bool is_swapped)
{
    item_bits bits = {.bytes = {0}};
    if (size == sizeof bits.u8 && !is_swapped)
        memcpy(&bits.u8, from, sizeof bits.u8);
    else
        for (size_t i = 0; i < size; i++)
            bits.bytes[i] = (unsigned char)from[is_swapped ? size - 1 - i : i];
    return bits;
}

static item_bits load_item(const npy_array *array, size_t item)
{
    return load(array->items + item * array->item_size, array->item_size, array->is_swapped);
}

// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

bool array_integer(const npy_array *array, size_t item, int64_t *value)
{
    if (array->kind == 'f') return false;
    const item_bits bits = load_item(array, item);
    const size_t size = array->item_size;
    const uint64_t raw = size == 1 ? bits.u1 : size == 2 ? bits.u2 : size == 4 ? bits.u4 : bits.u8;
    const uint64_t sign = strchr("bu", array->kind) ? 0 : (uint64_t)1 << (8 * size - 1);
    *value = (int64_t)((raw ^ sign) - sign);
    return sign ? *value != INT64_MIN : *value >= 0;
}

double array_number(const npy_array *array, size_t item)
{
    int64_t integer;
    if (array_integer(array, item, &integer)) return (double)integer;
    const item_bits bits = load_item(array, item);
    if (array->kind == 'u') return (double)bits.u8;
    if (array->kind != 'f') return array->kind == 'i' ? (double)INT64_MIN : NAN; // or NaT
    switch (array->item_size) {
    case 2: return from_half(bits.u2);
    case 4: return bits.f4;
    case 8: return bits.f8;
    default: return (double)bits.longest;
    }
}

char *array_text(arena *memory, const npy_array *array, size_t item)
{
    const char *from = array->items + item * array->item_size;
    char *text = ARENA_ZEROED(memory, char, array->item_size + 1), *to = text;
    if (!text || array->kind == 'S') return text ? memcpy(text, from, array->item_size) : NULL;
    for (size_t at = 0; at < array->item_size; at += sizeof(uint32_t)) {
        const uint32_t code = load(from + at, sizeof code, array->is_swapped).u4;
        const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *to++ = (char)(more ? 0xff80U >> more | code >> 6 * more : code);
        for (int k = more; k-- > 0;) *to++ = (char)(0x80 | (code >> 6 * k & 0x3f));
    }
    return text;
}
