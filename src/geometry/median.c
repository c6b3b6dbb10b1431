#include "src/geometry/median.h"

#include <stdint.h>

// Hoare's selection. The pivots are drawn, since points often come sorted.
void median_part(tree_point *points, int first, int middle, int end, vec3 size)
{
    const int axis = size[0] >= larger(size[1], size[2]) ? 0 : size[1] >= size[2] ? 1 : 2;
    int low = first, high = end - 1;
    for (uint64_t draw = (uint64_t)middle; low < high;) {
        draw = draw * 6364136223846793005U + 1442695040888963407U;
        const double pivot = points[low + (int)(draw >> 33) % (high - low + 1)].at[axis];
        int left = low, right = high;
        while (left <= right) {
            while (points[left].at[axis] < pivot) left++;
            while (points[right].at[axis] > pivot) right--;
            if (left > right) break;
            const tree_point held = points[left];
            points[left++] = points[right];
            points[right--] = held;
        }
        if (middle > right) low = left;
        if (middle < left) high = right;
    }
}
