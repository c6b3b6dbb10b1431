// Snapshots and packed models. The length and the checksum in an input's header are made right.
// Before that, the first byte of a snapshot's length is the number of its scene in `snapshots/`.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <zlib.h>

#include "pullback/snapshot.h"
#include "src/io/snapshot/format.h"
#include "tools/fuzz/fuzz.h"

enum { LENGTH_AT = 16, HEADER = 32, HIDDEN_WEIGHT = 20 };

static void load_snapshot(file_text input, unsigned char scene)
{
    static pb_model *models[UINT8_MAX + 1];
    char path[32];
    (void)snprintf(path, sizeof path, "snapshots/%d.xml", scene);
    if (!models[scene]) models[scene] = pb_model_load(path, NULL, NULL);
    pb_sim *sim = models[scene] ? impatient_sim(models[scene]) : NULL;
    if (!sim) return;
    folder_write("input.snapshot", input);
    const pb_snapshot_options options = {sizeof options, .lenient = input.length % 2};
    pb_error error = {0};
    if (succeeded(pb_snapshot_load(sim, "input.snapshot", &options, &error), &error))
        exercise_sim(models[scene], sim);
    pb_sim_free(sim);
}

void fuzz_snapshot(file_text input)
{
    unsigned char scene = 0;
    if (input.length >= HEADER) {
        scene = (unsigned char)input.bytes[LENGTH_AT];
        const uint64_t numbers[] = {
            input.length, crc32_z(0, (Bytef *)input.bytes + HEADER, input.length - HEADER)};
        put_numbers(&(packer){input.bytes, LENGTH_AT}, numbers, 2);
    }
    pb_error error = {0};
    if (strncmp(input.bytes, "pullback", strlen("pullback")) == 0)
        exercise_model(pb_model_unpack(input.bytes, input.length, NULL, 0, &error), &error);
    else
        load_snapshot(input, scene);
}

// No bounds guard the hidden state, so it is chosen most.
size_t mutate_snapshot(char *input, size_t length, size_t room, uint64_t *seed)
{
    static const double extremes[] = {0,      -1,    1,      2,       0.5,      7,     -7,
                                      1000,   1e6,   3e9,    -3e9,    1e19,     1e-30, 1e30,
                                      1e-300, 1e300, -1e300, DBL_MAX, INFINITY, NAN};
    (void)room;
    if (length < HEADER) return 0;
    unpacker from = {input + HEADER, length - HEADER};
    file_text chosen = {0};
    size_t total = 0;
    for (container_item item; container_take(SNAPSHOT_FORMAT, &from, &item, NULL) == PB_OK;) {
        if (item.value.length < sizeof(double) || item.kind < SNAPSHOT_CLOCK) continue;
        const size_t weight = item.kind == SNAPSHOT_HIDDEN ? HIDDEN_WEIGHT : 1;
        if (draw(seed, total += weight) < weight) chosen = item.value;
    }
    if (!chosen.bytes) return 0;
    const size_t at = sizeof(double) * draw(seed, chosen.length / sizeof(double));
    put_numbers(&(packer){chosen.bytes, at},
                &extremes[draw(seed, sizeof extremes / sizeof *extremes)], 1);
    return length;
}
