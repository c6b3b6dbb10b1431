#include "adjoint/tape/binomial.h"

// For the least r with C(s + r, s) >= windows, the part before the new checkpoint must be
// reversible in r - 1 runs, and the part after it must need r runs with one checkpoint fewer, or
// fill r - 1.
long binomial_advance(long windows, long checkpoints)
{
    if (checkpoints <= 1) return windows - 1;
    const double s = (double)checkpoints;
    double shorter = 1; // C(s + r - 1, s)
    long r = 1;
    for (; shorter * (s + (double)r) / (double)r < (double)windows; r++)
        shorter = shorter * (s + (double)r) / (double)r;
    const double fewer = shorter * s / (s + (double)r - 1); // C(s + r - 2, s - 1)
    const double rest = (double)windows - fewer;
    return (long)(shorter < rest ? shorter : rest);
}
