// Union-find. Each item names an earlier one of its set, and the lowest, which leads, names itself.
#ifndef BASE_DISJOINT_SETS_H
#define BASE_DISJOINT_SETS_H

static inline int set_leader(int *earlier, int item)
{
    while (earlier[item] != item) item = earlier[item] = earlier[earlier[item]];
    return item;
}

static inline void sets_join(int *earlier, int item, int other)
{
    const int a = set_leader(earlier, item), b = set_leader(earlier, other);
    earlier[a > b ? a : b] = a > b ? b : a;
}

#endif
