// A job's team, with threads in place of processes.
#include <pthread.h>

#include "src/jobs/team.h"
#include "tests/support/testing.h"

enum { MOST_RANKS = 4, MOST_ITEMS = 8, ROOM = 4096, ROUNDS = 3 };

typedef struct {
    int rank, round;
} event;

// A job of three rounds, in each of which every item gets a new value from its rank.
typedef struct {
    int ranks;
    size_t count;
    const size_t *offsets;        // or NULL, for two numbers an item
    event failures[2], stop, odd; // in the odd round a rank has one item more
    pthread_barrier_t barrier;
    char board[ROOM];
} plan;

typedef struct {
    plan *shared;
    int rank, rounds_done;
    bool has_wrong_item;
    pb_status status;
    pb_error error;
} member;

static bool gather(void *context, void *data, const size_t *bytes)
{
    const member *m = context;
    size_t start = 0, total = 0;
    for (int r = 0; r < m->shared->ranks; total += bytes[r++])
        if (r == m->rank) start = total;
    memcpy(m->shared->board + start, (char *)data + start, bytes[m->rank]);
    (void)pthread_barrier_wait(&m->shared->barrier);
    memcpy(data, m->shared->board, total);
    (void)pthread_barrier_wait(&m->shared->barrier);
    return true;
}

static bool happens(event e, const member *m)
{
    return e.rank == m->rank && e.round == m->rounds_done + 1;
}

static size_t place_of(const plan *p, size_t item)
{
    return p->offsets ? p->offsets[item] : 2 * item;
}

static pb_status work(member *m, team *group)
{
    const plan *p = m->shared;
    for (;; m->rounds_done++) {
        if (happens(p->failures[0], m) || happens(p->failures[1], m))
            return error_set(&m->error, PB_ERROR_DIVERGED, "rank %d fell", m->rank);
        if (m->rounds_done == ROUNDS || group->is_stopped) return PB_OK;
        const size_t count = p->count + happens(p->odd, m);
        const team_share share = team_share_of(group, count);
        double items[2 * MOST_ITEMS] = {0};
        for (size_t k = place_of(p, share.first); k < place_of(p, share.end); k++)
            items[k] = (double)k + 100 * m->rounds_done;
        TRY(team_gather(group, items, count, 2, p->offsets, happens(p->stop, m), &m->error));
        for (size_t k = place_of(p, 0); k < place_of(p, count); k++)
            m->has_wrong_item |= items[k] != (double)k + 100 * m->rounds_done;
    }
}

static void *run_member(void *context)
{
    member *m = context;
    const pb_team given = {sizeof given, m->rank, m->shared->ranks, gather, m};
    arena memory = {0};
    team group;
    m->status = team_open(&group, &given, &memory, &m->error);
    if (m->status == PB_OK) m->status = team_close(&group, work(m, &group), &m->error);
    arena_free(&memory);
    return NULL;
}

// All ranks must end alike. Rounds count from 1, so that a zeroed event never happens.
static member run_plan(plan p)
{
    member members[MOST_RANKS] = {0};
    pthread_t threads[MOST_RANKS];
    assert_int_equal(pthread_barrier_init(&p.barrier, NULL, (unsigned)p.ranks), 0);
    for (int r = 0; r < p.ranks; r++) {
        members[r] = (member){&p, .rank = r};
        assert_int_equal(pthread_create(&threads[r], NULL, run_member, &members[r]), 0);
    }
    for (int r = 0; r < p.ranks; r++) assert_int_equal(pthread_join(threads[r], NULL), 0);
    assert_int_equal(pthread_barrier_destroy(&p.barrier), 0);
    for (const member *m = members; m < members + p.ranks; m++) {
        assert_false(m->has_wrong_item);
        assert_int_equal(m->status, members->status);
        assert_int_equal(m->rounds_done, members->rounds_done);
        assert_string_equal(m->error.message, members->error.message);
    }
    members->shared = NULL;
    return *members;
}

static void shares_tile_the_items_evenly(void **state)
{
    (void)state;
    for (int ranks = 1; ranks < 7; ranks++)
        for (size_t count = 0; count < 20; count++) {
            size_t next = 0;
            for (int rank = 0; rank < ranks; rank++) {
                const team group = {.given = {.rank = rank, .count = ranks}};
                const team_share share = team_share_of(&group, count);
                assert_int_equal(share.first, next);
                assert_in_range(share.end - share.first, count / ranks,
                                (count + ranks - 1) / ranks);
                next = share.end;
            }
            assert_int_equal(next, count);
        }
}

static void every_rank_gets_every_item(void **state)
{
    (void)state;
    static const size_t offsets[] = {1, 4, 4, 5, 11, 13};
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++)
        for (size_t count = 0; count < COUNT(offsets); count++) {
            assert_int_equal(run_plan((plan){ranks, .count = count}).rounds_done, ROUNDS);
            assert_int_equal(run_plan((plan){ranks, count, .offsets = offsets}).status, PB_OK);
        }
}

static void one_ranks_error_is_everyones(void **state)
{
    (void)state;
    for (int round = 1; round <= ROUNDS + 1; round++) { // the last is after the last gather
        const member m = run_plan((plan){3, 5, .failures = {{2, round}}});
        assert_int_equal(m.status, PB_ERROR_DIVERGED);
        assert_int_equal(m.error.status, PB_ERROR_DIVERGED);
        assert_int_equal(m.rounds_done, round - 1);
        assert_string_equal(m.error.message, "rank 2 fell");
    }
    assert_string_equal(run_plan((plan){3, 5, .failures = {{2, 2}, {1, 2}}}).error.message,
                        "rank 1 fell");
}

static void one_ranks_stop_ends_all_after_the_same_round(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        const member m = run_plan((plan){ranks, 5, .stop = {ranks - 1, 2}});
        assert_int_equal(m.status, PB_OK);
        assert_int_equal(m.rounds_done, 2);
    }
}

static void ranks_out_of_step_fail_and_do_not_hang(void **state)
{
    (void)state;
    const member m = run_plan((plan){3, 5, .odd = {1, 2}});
    assert_outcome("the job", m.status, &m.error, PB_ERROR_ORDER, "ranks 0 and 1 are out of step");
}

static bool count_and_fail(void *context, void *data, const size_t *bytes)
{
    (void)data, (void)bytes;
    ++*(int *)context;
    return false;
}

static void a_bad_team_is_an_error(void **state)
{
    (void)state;
    arena memory = {0};
    team group;
    int calls = 0;
    const pb_team bad[] = {{sizeof *bad, 0, 0, count_and_fail, NULL},
                           {sizeof *bad, 2, 2, count_and_fail, NULL},
                           {sizeof *bad, -1, 2, count_and_fail, NULL},
                           {sizeof *bad, 0, 2, NULL, NULL}};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_fails(team_open(&group, &bad[i], &memory, &error), PB_ERROR_ARGUMENT, "rank");

    assert_ok(
        team_open(&group, &(pb_team){sizeof *bad, 1, 2, count_and_fail, &calls}, &memory, &error));
    assert_fails(
        team_close(&group, team_gather(&group, (double[2]){0}, 2, 1, NULL, false, &error), &error),
        PB_ERROR_ORDER, "rank 1 could not reach");
    assert_int_equal(calls, 1);

    assert_ok(team_open(&group, NULL, &memory, &error));
    assert_int_equal(team_share_of(&group, 5).end, 5);
    arena_free(&memory);
}

SUITE(team, cmocka_unit_test(shares_tile_the_items_evenly),
      cmocka_unit_test(every_rank_gets_every_item), cmocka_unit_test(one_ranks_error_is_everyones),
      cmocka_unit_test(one_ranks_stop_ends_all_after_the_same_round),
      cmocka_unit_test(ranks_out_of_step_fail_and_do_not_hang),
      cmocka_unit_test(a_bad_team_is_an_error))
