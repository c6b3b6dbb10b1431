#include "src/base/sort.h"

static void merge_sort(sort_item *items, int count, sort_item *spare)
{
    if (count < 2) return;
    const int half = count / 2;
    merge_sort(items, half, spare);
    merge_sort(items + half, count - half, spare);
    if (items[half - 1].key <= items[half].key) return;
    memcpy(spare, items, sizeof *items * (size_t)half);
    for (int left = 0, right = half, to = 0; left < half; to++)
        items[to] =
            right < count && items[right].key < spare[left].key ? items[right++] : spare[left++];
}

bool sort_by_key(sort_item *items, int count, arena *scratch)
{
    sort_item *spare = ARENA_ARRAY(scratch, sort_item, count / 2);
    if (!spare) return false;
    merge_sort(items, count, spare);
    return true;
}

int compare_ints(const void *first, const void *second)
{
    const int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
