#include "src/geometry/shell.h"

#include <stdint.h>
#include <stdlib.h>

// For each key of `width` words, the first that equals it. NULL if there is no memory.
static int *find_firsts(const uint32_t *keys, int width, int count, arena *memory)
{
    size_t capacity = 2;
    while (capacity < 2 * (size_t)count) capacity *= 2;
    int *firsts = ARENA_ARRAY(memory, int, count);
    int *table = ARENA_ZEROED(memory, int, capacity); // one more than a key's index
    if (!keys || !firsts || !table) return NULL;
    for (int i = 0; i < count; i++) {
        const uint32_t *key = keys + (size_t)width * i;
        uint64_t hash = 0;
        for (int k = 0; k < width; k++) hash = ((hash >> 29) ^ hash ^ key[k]) * 0x9e3779b97f4a7c15;
        size_t at = (hash >> 32) & (capacity - 1);
        while (table[at] &&
               memcmp(keys + (size_t)width * (table[at] - 1), key, sizeof *key * width) != 0)
            at = (at + 1) & (capacity - 1);
        if (!table[at]) table[at] = i + 1;
        firsts[i] = table[at] - 1;
    }
    return firsts;
}

static bool weld(shell *s, const int *triangles, int count, arena *memory)
{
    uint32_t *keys = ARENA_ARRAY(memory, uint32_t, 6 * (size_t)s->point_count);
    for (size_t i = 0; keys && i < 3 * (size_t)s->point_count; i++) {
        const double number = s->points[i] + 0.0; // which has no negative zero
        memcpy(keys + 2 * i, &number, sizeof number);
    }
    const int *firsts = find_firsts(keys, 6, s->point_count, memory);
    s->vertices = ARENA_ARRAY(memory, int, 3 * count);
    if (!firsts || !s->vertices) return false;
    for (int t = 0; t < count; t++) {
        int *v = s->vertices + 3 * s->triangle_count;
        for (int k = 0; k < 3; k++) v[k] = firsts[triangles[3 * t + k]];
        s->triangle_count += v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
    }
    return true;
}

// 1 or -1, which a triangle run backwards changes.
static int parity(const int *v)
{
    return (v[0] < v[1]) + (v[1] < v[2]) + (v[2] < v[0]) == 2 ? 1 : -1;
}

// Two triangles back to back are a wall between parts that touch, and both go. But where that is
// nearly all of the surface it was written for drawing from both sides, and one stays.
static bool drop_twins(shell *s, arena *memory)
{
    const int count = s->triangle_count;
    uint32_t *keys = ARENA_ARRAY(memory, uint32_t, 3 * count);
    for (int t = 0; keys && t < count; t++) {
        const int *v = s->vertices + 3 * t;
        for (int k = 0; k < 3; k++)
            keys[3 * t + (v[k] > v[(k + 1) % 3]) + (v[k] > v[(k + 2) % 3])] = v[k];
    }
    const int *firsts = find_firsts(keys, 3, count, memory);
    int *sums = ARENA_ZEROED(memory, int, count);
    if (!firsts || !sums) return false;
    int lone_count = 0;
    for (int t = 0; t < count; t++) sums[firsts[t]] += parity(s->vertices + 3 * t);
    for (int t = 0; t < count; t++) lone_count += sums[t] != 0;
    const bool is_two_sided = lone_count < count / 100 + 1;
    s->triangle_count = 0;
    for (int t = 0; t < count; t++)
        if (firsts[t] == t && (sums[t] || is_two_sided))
            memmove(s->vertices + 3 * s->triangle_count++, s->vertices + 3 * t, 3 * sizeof(int));
    return true;
}

static int edge_end(const shell *s, int edge)
{
    return s->vertices[edge % 3 == 2 ? edge - 2 : edge + 1];
}

// Returns each edge's first equal, and gives those that two triangles share their mates.
static const int *pair_edges(const shell *s, int *mates, arena *memory)
{
    const int count = 3 * s->triangle_count;
    uint32_t *keys = ARENA_ARRAY(memory, uint32_t, 2 * (size_t)count);
    for (int e = 0; keys && e < count; e++) {
        const bool falls = s->vertices[e] > edge_end(s, e);
        keys[2 * (size_t)e + falls] = s->vertices[e];
        keys[2 * (size_t)e + !falls] = edge_end(s, e);
    }
    const int *firsts = find_firsts(keys, 2, count, memory);
    int *uses = ARENA_ZEROED(memory, int, count);
    if (!firsts || !uses || !mates) return NULL;
    for (int e = 0; e < count; e++) uses[firsts[e]]++;
    for (int e = 0; e < count; e++) {
        mates[e] = firsts[e] != e && uses[firsts[e]] == 2 ? firsts[e] : -1;
        if (mates[e] >= 0) mates[firsts[e]] = e;
    }
    return firsts;
}

// Spreads from a triangle over its part. The signs make neighbours agree, with most of the area
// facing as it was written.
static shell_part grow_part(shell *s, int start, const int *mates, int *signs, int *queue)
{
    shell_part part = {EXTENT_EMPTY, 0, true};
    const vec3 center = (s->box.lower + s->box.upper) / 2;
    double agreement = 0;
    int count = 1;
    queue[0] = start;
    signs[start] = 1;
    for (int i = 0; i < count; i++) {
        const int t = queue[i];
        const triangle own = shell_triangle(s, t);
        const vec3 area = triangle_area(&own);
        s->owners[t] = s->part_count;
        part.box = extent_join(part.box, triangle_extent(&own));
        part.volume += signs[t] * vec3_dot(own.corners[0] - center, area) / 6;
        agreement += signs[t] * vec3_norm(area);
        for (int e = 3 * t; e < 3 * t + 3; e++) {
            if (mates[e] < 0) part.is_closed = false;
            if (mates[e] < 0 || signs[mates[e] / 3]) continue;
            queue[count++] = mates[e] / 3;
            signs[mates[e] / 3] = s->vertices[mates[e]] == s->vertices[e] ? -signs[t] : signs[t];
        }
    }
    if (agreement >= 0) return part;
    for (int i = 0; i < count; i++) signs[queue[i]] *= -1;
    part.volume *= -1;
    return part;
}

static bool may_be_cavity(const shell *s, const shell_part *part)
{
    for (const shell_part *other = s->parts; other < s->parts + s->part_count; other++)
        if (fabs(other->volume) > fabs(part->volume) &&
            !wide_any((part->box.lower < other->box.lower) | (part->box.upper > other->box.upper)))
            return true;
    return false;
}

// A file with a negative volume is inside out. Beyond that, so is any closed part with a negative
// volume that no other can hold.
static void face_outwards(shell *s, int *signs, int *part_signs)
{
    double volume = 0;
    for (int p = 0; p < s->part_count; p++) volume += s->parts[p].volume;
    for (int p = 0; p < s->part_count; p++) {
        shell_part *part = &s->parts[p];
        part_signs[p] = volume < 0 ? -1 : 1;
        if (part->is_closed && part_signs[p] * part->volume < 0 && !may_be_cavity(s, part))
            part_signs[p] *= -1;
        part->volume *= part_signs[p];
    }
    for (int t = 0; t < s->triangle_count; t++) signs[t] *= part_signs[s->owners[t]];
}

static bool find_gaps(shell *s, const int *firsts, const int *signs, arena *memory)
{
    const int count = 3 * s->triangle_count;
    int *sums = ARENA_ZEROED(memory, int, count);
    s->gaps = ARENA_ARRAY(memory, int, 2 * (size_t)count);
    if (!sums || !s->gaps) return false;
    for (int e = 0; e < count; e++)
        sums[firsts[e]] += s->vertices[e] == s->vertices[firsts[e]] ? signs[e / 3] : -signs[e / 3];
    for (int e = 0; e < count; e++)
        for (int k = 0; k < abs(sums[e]); k++) {
            int *ends = s->gaps + 2 * (size_t)s->gap_count++;
            ends[sums[e] < 0] = s->vertices[e];
            ends[sums[e] > 0] = edge_end(s, e);
        }
    return true;
}

static void swap(int *a, int *b)
{
    const int held = *a;
    *a = *b;
    *b = held;
}

// Turns the mates into neighbours, and runs the triangles with a negative sign backwards.
static void apply_signs(shell *s, int *mates, const int *signs)
{
    for (int e = 0; e < 3 * s->triangle_count; e++) mates[e] = mates[e] < 0 ? -1 : mates[e] / 3;
    s->neighbours = mates;
    for (int t = 0; t < s->triangle_count; t++) {
        if (signs[t] > 0) continue;
        swap(&s->vertices[3 * t + 1], &s->vertices[3 * t + 2]);
        swap(&s->neighbours[3 * t], &s->neighbours[3 * t + 2]);
    }
}

bool shell_build(const double *points, int point_count, const int *triangles, int triangle_count,
                 arena *memory, shell *result)
{
    shell s = {.points = points, .point_count = point_count, .box = EXTENT_EMPTY};
    if (!weld(&s, triangles, triangle_count, memory) || !drop_twins(&s, memory)) return false;
    const int count = s.triangle_count;
    int *mates = ARENA_ARRAY(memory, int, 3 * count);
    int *signs = ARENA_ZEROED(memory, int, count), *queue = ARENA_ARRAY(memory, int, count);
    s.owners = ARENA_ARRAY(memory, int, count);
    s.parts = ARENA_ARRAY(memory, shell_part, count);
    const int *firsts = pair_edges(&s, mates, memory);
    if (!firsts || memory->failed) return false;
    for (int e = 0; e < 3 * count; e++)
        s.box = extent_add(s.box, vec3_load(points + 3 * s.vertices[e]));
    for (int t = 0; t < count; t++) {
        if (signs[t]) continue;
        s.parts[s.part_count] = grow_part(&s, t, mates, signs, queue);
        s.part_count++;
    }
    face_outwards(&s, signs, queue);
    if (!find_gaps(&s, firsts, signs, memory)) return false;
    apply_signs(&s, mates, signs);
    *result = s;
    return true;
}
