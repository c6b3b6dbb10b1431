// Numbers read to the bits that the C library gives, in every locale.
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/log/number.h"
#include "tests/io/log/tables.h"
#include "tests/support/draws.h"

static void assert_read_as_strtod(const char *text)
{
    number n;
    require(number_read(cell_of(text), 0, &n), "%s is not read", text);
    assert_same_bits(text, &n.value, &(double){strtod(text, NULL)}, 1);
}

static void random_numbers_and_ties_round_as_strtod_does(void **state)
{
    (void)state;
    random_stream stream = {1};
    char text[80];
    for (int trial = 0; trial < 100000; trial++) {
        const double value = ldexp(random_weight(&stream), draw_index(&stream, 240) - 120);
        (void)snprintf(text, sizeof text, trial % 2 ? "%.*e" : "%.*g", draw_index(&stream, 22),
                       value);
        assert_read_as_strtod(text);
        const uint64_t tie = (random_bits(&stream) >> 10 | (uint64_t)1 << 53 | 1) * 125;
        (void)snprintf(text, sizeof text, "%jue-3", (uintmax_t)(tie + trial % 3 - 1));
        assert_read_as_strtod(text);
    }
    const char *const corners[] = {"-0.0",    "0e999", "4.9e-324", "1.7976931348623157e308",
                                   "1e-400",  "1e27",  "1e-27",    "9007199254740993",
                                   "0001.50", "1.E+3", ".5",       "18446744073709551616"};
    for (size_t i = 0; i < COUNT(corners); i++) assert_read_as_strtod(corners[i]);
}

static void near_numbers_are_text(void **state)
{
    (void)state;
    const char *const texts[] = {".",   "-",   "e5",    "1e",    "1e+",     "0x10", "1,",
                                 "1 2", "--1", "1.2.3", "1,2.3", "1,234,5", "1-",   "1.234.5"};
    number n;
    for (size_t i = 0; i < COUNT(texts); i++)
        require(!number_read(cell_of(texts[i]), 0, &n), "%s is read", texts[i]);
}

static void the_locale_has_no_say(void **state)
{
    use_decimal_comma(*state);
    write_file("log", "a,b\n0.5,1.25e-100\n");
    const char *got = describe_file(*state, "log");
    (void)setlocale(LC_NUMERIC, "C");
    assert_string_equal(got, "a: 0.5 | b: 1.25e-100");
}

SUITE(numbers, cmocka_unit_test(random_numbers_and_ties_round_as_strtod_does),
      cmocka_unit_test(near_numbers_are_text), READING_TEST(the_locale_has_no_say))
