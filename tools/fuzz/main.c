// libFuzzer's entry points. PULLBACK_FUZZ_TARGET names the target.
#include <stdlib.h>

#include "tools/fuzz/fuzz.h"

typedef struct {
    const char *name;
    void (*run)(file_text input);
    size_t (*mutate)(char *input, size_t length, size_t room, uint64_t *seed); // or NULL
} fuzz_target;

static const fuzz_target TARGETS[] = {
    {"scene", fuzz_scene, mutate_xml}, {"mjcf", fuzz_scene, mutate_xml},
    {"urdf", fuzz_urdf, mutate_xml},   {"task", fuzz_task, mutate_xml},
    {"csv", fuzz_csv, NULL},           {"npz", fuzz_npz, NULL},
    {"mesh", fuzz_mesh, NULL},         {"snapshot", fuzz_snapshot, mutate_snapshot}};

static const fuzz_target *target;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("PULLBACK_FUZZ_TARGET"), *donors = getenv("PULLBACK_FUZZ_DONORS");
    for (size_t i = 0; name && i < sizeof TARGETS / sizeof *TARGETS; i++)
        if (strcmp(name, TARGETS[i].name) == 0) target = &TARGETS[i];
    check_that(target && donors, "tools/fuzz/run starts the fuzzer", "");
    if (target->mutate == mutate_xml) donors_read(donors);
    folder_confine();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const file_text input = {calloc(size + 1, 1), size};
    if (!input.bytes) return 0;
    if (size) memcpy(input.bytes, data, size);
    target->run(input);
    free(input.bytes);
    return 0;
}

// Most changes to the bytes of a document only make it malformed.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned given_seed)
{
    uint64_t seed = given_seed;
    const size_t choice = draw(&seed, 10);
    size_t length = 0;
    if (choice < 3)
        length = mutate_number((char *)data, size, room, &seed);
    else if (choice < 9 && target->mutate)
        length = target->mutate((char *)data, size, room, &seed);
    return length ? length : LLVMFuzzerMutate(data, size, room);
}
