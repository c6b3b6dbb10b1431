// Parallel loops and the table of keys.
#include <stdlib.h>

#include "src/base/key_table.h"
#include "src/base/parallel.h"
#include "tests/support/testing.h"

static void count_visits(const void *context, int first, int end)
{
    for (int i = first; i < end; i++) ((int *)context)[i]++;
}

static void every_turn_runs_once(void **state)
{
    (void)state;
    static const int counts[] = {0, 1, 2, 5, 64, 97, 1000};
    for (int threads = 1; threads <= 3; threads++)
        for (size_t k = 0; k < COUNT(counts); k++) {
            int visits[1001] = {0};
            parallel_for(threads, counts[k], count_visits, visits);
            for (int i = 0; i < 1001; i++) assert_int_equal(visits[i], i < counts[k]);
        }
}

static void a_shared_copy_is_whole(void **state)
{
    (void)state;
    const size_t count = 100003;
    double *numbers = calloc(2 * count + 1, sizeof *numbers);
    require(numbers, "out of memory");
    for (size_t i = 0; i < count; i++) numbers[i] = (double)i + 1;
    parallel_copy(2, numbers + count, numbers, count);
    assert_same_bits("the copy", numbers + count, numbers, count);
    assert_true(numbers[2 * count] == 0);
    free(numbers);
}

static void keys_are_numbered_as_they_first_come(void **state)
{
    (void)state;
    arena memory = {0};
    key_table table = key_table_new(512, &memory);
    require(table.slots, "out of memory");
    for (uint64_t i = 0; i < 1024; i++)
        assert_int_equal(key_table_enter(&table, i % 512 << 40), i % 512);
    assert_int_equal(*key_table_slot(&table, 1), -1);
    arena_free(&memory);
}

SUITE(base, cmocka_unit_test(every_turn_runs_once), cmocka_unit_test(a_shared_copy_is_whole),
      cmocka_unit_test(keys_are_numbered_as_they_first_come))
