#include <unistd.h>

#include "src/base/arena.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

enum { ARRAYS = 200 };

static void take_arrays(arena *memory, unsigned char *arrays[ARRAYS], size_t sizes[ARRAYS])
{
    random_stream stream = {1};
    for (int i = 0; i < ARRAYS; i++) {
        sizes[i] = (size_t)draw_index(&stream, i % 50 == 49 ? 100000 : 1000);
        arrays[i] = arena_take(memory, sizes[i]);
        require(arrays[i] && (uintptr_t)arrays[i] % ARENA_ALIGNMENT == 0, "array %d", i);
        memset(arrays[i], i, sizes[i]);
    }
}

static void arrays_are_apart_and_their_chunks_are_reused(void **state)
{
    (void)state;
    arena memory = {.chunk_limit = 4096};
    unsigned char *arrays[ARRAYS], *again[ARRAYS];
    size_t sizes[ARRAYS], total = 0;
    take_arrays(&memory, arrays, sizes);
    for (int i = 0; i < ARRAYS; i++) {
        for (size_t k = 0; k < sizes[i]; k++) require(arrays[i][k] == i, "array %d", i);
        total += arena_footprint(sizes[i]);
    }
    assert_int_equal(arena_taken(&memory), total);
    assert_in_range(arena_used(&memory), total, memory.reserved);

    const size_t reserved = memory.reserved;
    arena_clear(&memory);
    take_arrays(&memory, again, sizes);
    assert_memory_equal(again, arrays, sizeof arrays);
    assert_int_equal(memory.reserved, reserved);
    arena_free(&memory);
}

static void rewinding_and_trimming_keep_what_came_before(void **state)
{
    (void)state;
    arena memory = {0};
    const char *text = arena_format(&memory, "%s %d", "kept", 7);
    const arena_mark mark = arena_position(&memory);
    const size_t taken = arena_taken(&memory), reserved = memory.reserved;
    assert_non_null(arena_take_zeroed(&memory, 1 << 20));
    assert_null(arena_take(&memory, SIZE_MAX / 2));
    assert_true(memory.failed);
    arena_rewind(&memory, mark);
    assert_false(memory.failed);
    arena_trim(&memory, 0);
    assert_int_equal(arena_taken(&memory), taken);
    assert_int_equal(memory.reserved, reserved);
    assert_string_equal(text, "kept 7");
    arena_free(&memory);
}

static void a_list_keeps_its_items_as_it_grows(void **state)
{
    (void)state;
    arena memory = {0};
    int *list = NULL;
    for (int i = 0; i < 1000; i++) {
        list = arena_extend(&memory, list, (size_t)i, sizeof *list);
        require(list, "out of memory");
        list[i] = i;
    }
    for (int i = 0; i < 1000; i++) assert_int_equal(list[i], i);
    arena_free(&memory);
}

static void count_call(void *object)
{
    int *const *counter = object;
    ++**counter;
}

static void hooks_run_once_while_the_memory_is_still_there(void **state)
{
    (void)state;
    arena memory = {0};
    int calls = 0, *counter = &calls;
    void *object = arena_copy(&memory, &counter, sizeof counter);
    for (int i = 0; i < 2; i++) assert_true(arena_on_free(&memory, count_call, object));
    assert_int_equal(calls, 0);
    arena_free(&memory);
    arena_free(&memory);
    assert_int_equal(calls, 2);
}

// The system would grant the chunk, and kill the process once all that it has is written.
static void an_arena_does_not_outgrow_the_memory(void **state)
{
    (void)state;
    const size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    arena memory = {.reserved = machine};
    assert_null(arena_take(&memory, 128 << 20));
    assert_true(memory.failed);
    memory.is_sparse = true;
    assert_non_null(arena_take(&memory, 128 << 20));
    arena_free(&memory);
}

SUITE(base, cmocka_unit_test(an_arena_does_not_outgrow_the_memory),
      cmocka_unit_test(hooks_run_once_while_the_memory_is_still_there),
      cmocka_unit_test(arrays_are_apart_and_their_chunks_are_reused),
      cmocka_unit_test(rewinding_and_trimming_keep_what_came_before),
      cmocka_unit_test(a_list_keeps_its_items_as_it_grows))
