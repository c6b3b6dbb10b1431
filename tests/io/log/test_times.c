// Finding the time, its unit and its stamps.
#include "tests/io/log/tables.h"

static void stamps_count_seconds_from_the_first(void **state)
{
    const log_case cases[] = {
        {"t\n2024-02-28T23:59:59.75Z\n2024-03-01T00:00:00Z\n", "t: 0 86400.25"},
        {"t\n2023-12-31 23:00:00\n2024-01-01 00:00:00\n", "t: 0 3600"},
        {"t\n2024-10-27T02:59:59+02:00\n2024-10-27T02:00:00+0100\n", "t: 0 1"},
        {"t;x\n31.01.2024 23:59:59,5;1\n01.02.2024 00:00:00,0;2\n", "t: 0 0.5 | x: 1 2"},
        {"t\n31-Jan-2024 23:59:59\n1 Feb 2024 00:00:01\n", "t: 0 2"},
        {"t\n12/01/2024 23:59:59\n13/01/2024 00:00:00\n", "t: 0 1"},
        {"t\n1/12/2024 11:59:59 PM\n1/13/2024 12:00:00 AM\n", "t: 0 1"},
        {"t\n01/02/2024 10:00:00\n01/02/2024 10:00:02\n", "t: 0 2"},
        {"t\n23:59:59.5\n00:00:00.5\n", "t: 0 1"},
        {"t x\n59:59.5 1\n00:00.0 2\n", "t: 0 0.5 | x: 1 2"},
        {"id\n1700000000123456789\n1700000000123456790\n", "id: 0 1"},
        {"t\n1700000000.000000000\n1700000000.000000001\n", "t: 0 1e-09"},
        {"t\n2.5\n3.5\n", "t: 2.5 3.5"},
    };
    assert_tables(*state, cases, COUNT(cases));
    const log_table table = table_from(*state, "t\n2001-09-09T01:46:40Z\n");
    assert_close(table.columns->origin, 1e9, 0);
}

static void doubtful_stamps_are_faults(void **state)
{
    const log_case cases[] = {
        {"t\n01/02/2024 23:59:59\n02/02/2024 00:00:00\n",
         "log:3: \"02/02/2024 00:00:00\" in column \"t\" may have the day or the month first"},
        {"t\n13/01/2024\n01/13/2024\n", "does not go with \"13/01/2024\" on line 2"},
        {"t\n05:07\n05:08\n", "may be hours and minutes"},
        {"t\n12:00:00\n0.5\n", "log:3: \"0.5\" in column \"t\" does not go with \"12:00:00\""},
        {"t\n2024-02-28\n2023-02-29\n", "\"2023-02-29\" in column \"t\" is not a number"},
    };
    assert_messages(*state, cases, COUNT(cases));
}

static void the_time_is_known_by_its_name_and_unit(void **state)
{
    const struct {
        const char *contents, *name;
        double seconds;
    } cases[] = {
        {"x,t\n1,2.5\n", "t", 1},
        {"T,Time (ms)\n1,2.5\n", "Time (ms)", 1e-3},
        {"x,time[µs]\n1,2.5\n", "time[µs]", 1e-6},
        {"x,elapsed_time_ms\n1,2.5\n", "elapsed_time_ms", 1e-3},
        {"x,Time/min\n1,2.5\n", "Time/min", 60},
        {"x,millis\n1,2.5\n", "millis", 1e-3},
        {"x,Zeit\nm,ms\n1,2.5\n", "Zeit", 1e-3},
        {"#timestamp [ns],x\n1403636579758555392,2.5\n", "timestamp [ns]", 1e-9},
        {"%time,x\n1403636579758555392,2.5\n", "time", 1e-9},
        {"timestamp,x\n1403636579.5,2.5\n", "timestamp", 1},
        {"day,clock\n2024-03-01,12:00:00\n2024-03-01,12:00:01\n", "clock", 1},
        {"T (K),timer\n1,2.5\n", NULL, 1},
        {"T,x\nNm,m\n1,2.5\n", NULL, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const log_table table = table_from(*state, cases[i].contents);
        double seconds;
        const log_column *time = log_time_column(&table, &seconds);
        assert_string_equal(time ? time->name : "", cases[i].name ? cases[i].name : "");
        assert_close(seconds, cases[i].seconds, 0);
    }
}

static void bad_times_name_their_line(void **state)
{
    const log_case cases[] = {
        {"t,x\n0,1\n0.5,1\n\n0.25,1\n", "log:5: time runs backwards, from 0.5 s to 0.25 s"},
        {"t,x\n0.5,1\n,1\n", "log:3: the time is missing"},
        {"t,x\n0.5,1\nlate,1\n1,1\n", "log:3: \"late\" in column \"t\" is not a number"},
        {"time (frames)\n1\n", "log:2: the unit of the time 1 in column \"time (frames)\""},
        {"time\n1700000000000\n", "the unit of the time 1700000000000"},
        {"time\n45352.5\n45352.5000001\n", "the unit of the time 45352.5"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const log_table table = table_from(*state, cases[i].contents);
        double seconds, times[4];
        const log_column *time = log_time_column(&table, &seconds);
        require(time && table.row_count <= COUNT(times), "no time in %s", cases[i].contents);
        for (size_t row = 0; row < table.row_count; row++) times[row] = time->values[row] * seconds;
        assert_fails(log_check_times(&table, times, &error), PB_ERROR_ARGUMENT, cases[i].wanted);
    }
    const log_table table = table_from(*state, "t\n1\n1\n2\n");
    assert_ok(log_check_times(&table, table.columns->values, &error));
}

SUITE(times, READING_TEST(stamps_count_seconds_from_the_first),
      READING_TEST(doubtful_stamps_are_faults),
      READING_TEST(the_time_is_known_by_its_name_and_unit), READING_TEST(bad_times_name_their_line))
