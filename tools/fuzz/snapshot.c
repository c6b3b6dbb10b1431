// Packed models. The length and the checksum in an input's header are made right.
#include <endian.h>
#include <zlib.h>

#include "tools/fuzz/fuzz.h"

enum { LENGTH_AT = 16, PACK_HEADER = 32 };

void fuzz_snapshot(file_text input)
{
    if (input.length >= PACK_HEADER) {
        const uint64_t numbers[] = {
            htole64(input.length),
            htole64(crc32_z(0, (Bytef *)input.bytes + PACK_HEADER, input.length - PACK_HEADER))};
        memcpy(input.bytes + LENGTH_AT, numbers, sizeof numbers);
    }
    pb_error error = {0};
    exercise_model(pb_model_unpack(input.bytes, input.length, &error), &error);
}
