// The forms that delimited text takes.
#include <stdio.h>

#include "tests/io/log/tables.h"

#define PLAIN "t: 0 0.5 | x: -1.25 3"
#define NUMBERED "1: 0 0.5 | 2: -1.25 3"

static void separators_quotes_and_line_ends(void **state)
{
    const log_case cases[] = {
        {"t,x\n0,-1.25\n0.5,3\n", PLAIN},
        {"t,x\r\n0,-1.25\r\n0.5,3", PLAIN},
        {"t,x\r0,-1.25\r0.5,3\r", PLAIN},
        {"t,x\r\r\n0,-1.25\r\r\n0.5,3\r\n\x1a", PLAIN},
        {"t;x\n0;-1,25\n0,5;3\n", PLAIN},
        {"t\tx\n0\t-1,25\n0,5\t3\n", PLAIN},
        {"t|x\n0|-1.25\n0.5|3\n", PLAIN},
        {"| t | x |\n|---|--:|\n| 0 | -1.25 |\n| 0.5 | 3 |\n", PLAIN},
        {"   t       x\n   0   -1.25\n 0.5 \t     3 \n", PLAIN},
        {"t x\n0 -1,25\n0,5 3\n", PLAIN},
        {"t , x\n0 , -1.25\n0.5,\t3\n", PLAIN},
        {"\"t\",\"x\"\n\"0\",\"-1,25\"\n\"0,5\", \"3\" \n", PLAIN},
        {"sep=:\nt:x\n0:-1.25\n0.5:3\n", PLAIN},
        {"\"sep=;\"\nt;x\n0;-1.25\n0.5;3\n", PLAIN},
        {"t,x,\n0,-1.25,\n0.5,3,\n", PLAIN},
        {"t,x\n0,-1.25,\n0.5,3,,\n", PLAIN},
        {"t,x,,\n0,-1.25\n0.5,3\n", PLAIN},
        {"t,x\n0,\xe2\x88\x92"
         "1.25\n+.5,3.\n",
         PLAIN},
        {"t,x\n0,5\n1,7\n", "t: 0 1 | x: 5 7"},
        {"x\n0,5\n1,7\n", "x: 0.5 1.7"},
        {"x\n0.5\n\n1.7\n", "x: 0.5 1.7"},
        {"a;b, c\n1;2\n", "a: 1 | b, c: 2"},
        {"\"a,\"\"b\"\"\nc\",5\" pipe,'=d\n1,2,3\n", "a,\"b\"\nc: 1 | 5\" pipe: 2 | =d: 3"},
        {"time (s) angle [deg / s]\n1 2\n", "time (s): 1 | angle [deg / s]: 2"},
        {"the time   left knee\n1   2\n", "the time: 1 | left knee: 2"},
        {"a\tb\tc\n1\t\t3\n\t5\t\n", "a: 1 nan | b: nan 5 | c: 3 nan"},
    };
    assert_tables(*state, cases, COUNT(cases));
}

static void what_stands_around_the_table(void **state)
{
    const log_case cases[] = {
        {"Swing 3, by the window\n\nt,x\n0,-1.25\n0.5,3\n", PLAIN},
        {"Recorded at 100 Hz on 2024-03-01\nt\tx\n0\t-1.25\n0.5\t3\n", PLAIN},
        {"Rate,100\nGain,2.5\nOperator,none\nt,x\n0,-1.25\n0.5,3\n", PLAIN},
        {"Report,\n,\nt,x\n0,-1.25\n,\n \n0.5,3\n,\n", PLAIN},
        {"# a \"remark\nt,x\n# two, words\n0,-1.25\n% 7,8\n0.5,3\n// end\n", PLAIN},
        {"```\nt,x\n0,-1.25\n0.5,3\n```\n", PLAIN},
        {"t x\n--- -----\n0 -1.25\n0.5 3\nEnd of the run\n", PLAIN},
        {"Left,\nt,x\ns,rad/s^2\n0,-1.25\n0.5,3\n", PLAIN},
        {"t,x\n[s],(furlong)\n0,-1.25\n0.5,3\n", PLAIN},
        {"t,x\ns,1\n0,-1.25\n0.5,3\n", PLAIN},
        {"t,x\n-,-\n0,-1.25\n0.5,3\n", PLAIN},
        {"# t x\n0.000e+00 -1.250e+00\n5.000e-01 3.000e+00\n", PLAIN},
        {"# made by a script\n# t x\n# s m\n0,-1.25\n0.5,3\n", PLAIN},
        {"%t,x\n0,-1.25\n0.5,3\n", PLAIN},
        {"0,-1.25\n0.5,3\n", NUMBERED},
        {"# not a header\n0;-1,25\n0,5;3\n", NUMBERED},
        {"A title\n0,-1.25\n0.5,3\n", NUMBERED},
        {"sep=,\n0,5\n1,7\n", "1: 0 1 | 2: 5 7"},
        {"0,,\n1,2.5,3\n", "1: 0 1 | 2: nan 2.5 | 3: nan 3"},
        {",t,x\n0,0,-1.25\n1,0.5,3\n", PLAIN},
        {",x\n0,1.5\n2,2.5\n", "1: 0 2 | x: 1.5 2.5"},
        {"t,0,1\n0.5,2,3\n1,4,5\n", "t: 0.5 1 | 0: 2 4 | 1: 3 5"},
        {"m1,m2\nv1,v2\n1.5,2\n", "v1: 1.5 | v2: 2"},
    };
    assert_tables(*state, cases, COUNT(cases));
}

static void cells_without_numbers(void **state)
{
    const log_case cases[] = {
        {"a,b\nNaN,NA\n#N/A,1\n2.5,\nn/a,null\n", "a: nan nan 2.5 nan | b: nan 1 nan nan"},
        {"a,b,c\n1.5,TRUE,\n2,false,\n", "a: 1.5 2 | b: 1 0 | c: nan nan"},
        {"a,b,a\n1.5,2,1.5\n", "a: 1.5 | b: 2"},
        {"a,b\n1.5,2\n3,4\n5.", "a: 1.5 3 | b: 2 4"},
    };
    assert_tables(*state, cases, COUNT(cases));
    assert_holds(table_from(*state, cases[3].contents).notice, "log: the last line is cut short");
}

static void marks_between_thousands(void **state)
{
    const log_case cases[] = {
        {"a,b\n\"1,000\",1\n\"-1,234.5\",2\n", "a: 1000 -1234.5 | b: 1 2"},
        {"a;b\n1.000;1,250\n1.234.567;0,5\n", "a: 1000 1234567 | b: 1.25 0.5"},
        {"a;b\n1\xc2\xa0"
         "234,5;1'000\n",
         "a: 1234.5 | b: 1000"},
        {"a;b\n1,250;0,125\n", "a: 1.25 | b: 0.125"},
        {"a;b\n1.250;0.125\n", "a: 1.25 | b: 0.125"},
        {"a,b\n1.250,2.500\n", "a: 1.25 | b: 2.5"},
    };
    assert_tables(*state, cases, COUNT(cases));
}

static void doubt_and_damage_name_line_value_and_fix(void **state)
{
    const log_case cases[] = {
        {"t,x\n0,abc\n1,2.5\n", "t: 0 1 | x: log:2: \"abc\" in column \"x\" is not a number"},
        {"t,x\n0,1.5\n\n1,2.5 V\n", "x: log:4: \"2.5 V\" in column \"x\""},
        {"t,x\n#DIV/0!,1.5\n1,2\n", "t: log:2: \"#DIV/0!\""},
        {"t,x\n0,1.5\nt,x\n1,2\n2,3\n3,4\n", "log:3: \"t\" in column \"t\""},
        {"t,\"x\ny\"\n0,1.5\n1,-inf\n", "log:4: \"-inf\" in column \"x y\" is not finite"},
        {"t,x\n0,1e999\n", "log:2: \"1e999\" in column \"x\" is not finite"},
        {"t,x,note\n0,1.5\n1,2,slipped\n", "t: 0 1 | x: 1.5 2 | note: log:3:"},
        {"t;x\n0;1,250\n1;2,500\n", "log:2: \"1,250\" in column \"x\" may have decimals or thous"},
        {"t;x\n0,5;1.250\n", "log:2: \"1.250\" in column \"x\" may have decimals or thousands"},
        {"t;x\n0;0.5\n1;0,7\n",
         "log:3: \"0,7\" in column \"x\" does not go with \"0.5\" on line 2"},
        {"t;x\n0;0.123456\n1;1.234.567\n", "\"1.234.567\" in column \"x\" does not go with"},
        {"0,5\n1,7\n", "log:1: \"0,5\" may be one number or several: add a header"},
        {"t,x\n0,5,1,25\n", "log:2: \"0,5,1,25\" has 4 cells, but the header on line 1 has 2"},
        {"t,x,y\n0,1.5,2\n1,2\n2,3,4\n", "log:3: \"1,2\" has 2 cells, but the header on line 1"},
        {"t,x,y\n0,1.5\n1,2\n", "has 2 cells, but the header on line 1 has 3: keep the separators"},
        {"t left knee\n0 1\n", "quote names that hold spaces"},
        {"t,x,x\n0,1.5,2\n", "log:1: columns 2 and 3 are both named \"x\""},
        {"t,x\n", "log: no row holds a number"},
        {"\n \n", "log: the file is empty"},
        {"", "log: the file is empty"},
        {"time,pullback_format\n0,2\n", "pullback_format is 2, but this release reads version 1"},
    };
    assert_messages(*state, cases, COUNT(cases));
    reading *last = *state;
    log_table table;
    assert_fails(log_read(&last->memory, "absent", &table, &error), PB_ERROR_FILE,
                 "absent: cannot");
    assert_fails(log_read(&last->memory, ".", &table, &error), PB_ERROR_FILE, "directory");
    write_bytes("log", "ab\0\0\1\2\3", 7);
    assert_fails(log_read(&last->memory, "log", &table, &error), PB_ERROR_ARGUMENT, "neither text");
}

static void encodings(void **state)
{
    const log_case cases[] = {{"\xef\xbb\xbf\xc2\xb0\n1\n", "°: 1"}, {"\xb0\n1\n", "°: 1"}};
    assert_tables(*state, cases, COUNT(cases));
    write_bytes("little",
                "\xff\xfe\xb0\0\n\0"
                "1\0\n\0",
                10);
    write_bytes("big",
                "\xfe\xff\0\xb0\0\n\0"
                "1\0\n",
                10);
    assert_string_equal(describe_file(*state, "little"), "°: 1");
    assert_string_equal(describe_file(*state, "big"), "°: 1");
}

static double first_in(const log_table *table, const char *name)
{
    pb_error error;
    const log_column *column = log_find(table, name, &error);
    require(column, "%s", error.message);
    return column->values[0];
}

static void assert_not_found(const log_table *table, const char *name, const char *part)
{
    pb_error error;
    assert_null(log_find(table, name, &error));
    assert_holds(error.message, part);
}

static void columns_are_found_by_name_or_position(void **state)
{
    const log_table table =
        table_from(*state, "#\nAngle (rad),F,f,v [m/s],v (km/h),d,d,q[hip]\n1.5,2,3,4,5,6,7,8\n");
    assert_close(first_in(&table, "angle"), 1.5, 0);
    assert_close(first_in(&table, "f"), 3, 0);
    assert_close(first_in(&table, "v (km/h)"), 5, 0);
    assert_close(first_in(&table, "7"), 7, 0);
    assert_not_found(&table, "v", "log:2: \"v\" may be \"v [m/s]\" or \"v (km/h)\"");
    assert_not_found(&table, "d", "columns 6 and 7");
    assert_not_found(&table, "q", "no column \"q\"");
    assert_not_found(&table, "q[hp]", "(did you mean \"q[hip]\"?); it has \"Angle (rad)\", \"F\"");
    assert_int_equal(log_bare_length("q[a (b)]"), 8);
    assert_int_equal(log_bare_length("q[hip] (rad)"), 6);
    assert_int_equal(log_bare_length("F[N*m]"), 1);
}

static void evidence_counts_far_beyond_the_first_rows(void **state)
{
    enum { ROWS = 5000 };
    FILE *file = fopen("log", "w");
    require(file, "cannot write");
    (void)fputs("n;x\n", file);
    for (int row = 0; row < ROWS; row++) (void)fprintf(file, "%d;1.250\n", row);
    (void)fputs("5000;1.250,5\n", file);
    assert_int_equal(fclose(file), 0);
    const log_table table = table_at(*state, "log");
    assert_int_equal(table.row_count, ROWS + 1);
    assert_int_equal(table.lines[ROWS], ROWS + 2);
    assert_close(first_in(&table, "x"), 1250, 0);
}

static void damaged_text_never_crashes(void **state)
{
    static const char text[] = "Run 4\n# t x\ntime;\"a;b\";x (m)\ns;-;m\n2024-03-01 12:00:00;1,5;"
                               "1.000\n2024-03-01 12:00:01,5;;1.234,5\r\nend\n";
    assert_survives_damage(*state, text, sizeof text - 1);
    assert_survives_damage(*state, "t x\n0 1\n2 3\n", 12);
}

SUITE(text, READING_TEST(separators_quotes_and_line_ends),
      READING_TEST(what_stands_around_the_table), READING_TEST(cells_without_numbers),
      READING_TEST(marks_between_thousands), READING_TEST(doubt_and_damage_name_line_value_and_fix),
      READING_TEST(encodings), READING_TEST(columns_are_found_by_name_or_position),
      READING_TEST(evidence_counts_far_beyond_the_first_rows),
      READING_TEST(damaged_text_never_crashes))
