// Files as people save them: encodings, paths, includes, sizes.
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "src/io/xml.h"
#include "tests/io/reading.h"

#define NAMED(name) MUJOCO(WORLD("<geom size='1.5' name='" name "'/>"))
#define DECLARED(encoding) "<?xml version='1.0' encoding='" encoding "'?>\r\n"
#define NO_OPTIONS ((pb_load_options){0})

static void every_encoding_gives_the_same_name(void **state)
{
    static const char *const files[] = {
        NAMED("épée"),
        "\xef\xbb\xbf" DECLARED("UTF-8") NAMED("épée"),
        DECLARED("ISO-8859-1") NAMED("\351p\351e"),
        DECLARED("macintosh") NAMED("\216p\216e"),
        DECLARED("UTF-8") NAMED("\351p\351e"),
        DECLARED("UTF-16") NAMED("épée"),
        NAMED("\351p\351e"),
        NAMED("&#233;p&#xe9;e"),
        "\n<!-- a -- b ---->\n" DECLARED("UTF-8") "<!DOCTYPE mujoco>" NAMED("épée"),
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        write_file("a.xml", files[i]);
        assert_string_equal(read_file(*state, "a.xml")->geoms[0].origin.name, "épée");
    }
}

static void utf16_is_read_in_both_orders_with_or_without_a_mark(void **state)
{
    static const char latin[] = "?" DECLARED("UTF-8") NAMED("\351p\351e");
    for (int form = 0; form < 4; form++) {
        const size_t low = form & 1, skipped = form & 2;
        char wide_text[2 * sizeof latin] = {0};
        for (size_t i = 0; latin[i]; i++) wide_text[2 * i + low] = latin[i];
        wide_text[low] = '\xff';
        wide_text[1 - low] = '\xfe';
        write_bytes("a.xml", wide_text + skipped, 2 * strlen(latin) - skipped);
        assert_string_equal(read_file(*state, "a.xml")->geoms[0].origin.name, "épée");
    }
}

static void names_stay_text(void **state)
{
    assert_string_equal(read_scene(*state, NAMED("a&amp;b &lt;%s%n&gt;"))->geoms[0].origin.name,
                        "a&b <%s%n>");
}

static void entities_are_never_read(void **state)
{
    write_file("part.txt", "<geom size='1'/>");
    write_file("a.xml", "<!DOCTYPE mujoco [\n<!ENTITY e SYSTEM 'part.txt'>]>" MUJOCO(WORLD("&e;")));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE, "a.xml:2: the entity \"e\"");
    write_file("parts.dtd", "<!ENTITY e '1'>");
    write_file("a.xml", "<!DOCTYPE mujoco SYSTEM 'parts.dtd'>" NAMED("&e;"));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE, "a.xml:1: malformed XML");
}

static void what_is_no_scene_file_is_named(void **state)
{
    assert_refused(*state, "gone.xml", NO_OPTIONS, PB_ERROR_FILE, "gone.xml: cannot be read");
    assert_refused(*state, ".", NO_OPTIONS, PB_ERROR_FILE, ".: cannot be read");
    write_file("a.xml", " \n");
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE,
                   "a.xml: malformed XML: the file is empty");
    write_bytes("a.xml", "PK\3\4\0\0", 6);
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE, "not a text file");
}

static void every_truncation_is_malformed(void **state)
{
    static const char whole[] = "<!-- c -->" MUJOCO(DRIVEN("<motor joint='j'/>"));
    for (size_t length = 0; length < strlen(whole); length++) {
        write_bytes("a.xml", whole, length);
        assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE, "malformed XML");
    }
}

static void includes_go_anywhere_and_nest(void **state)
{
    assert_int_equal(mkdir("é 100%20", 0700) | mkdir("é 100%20/parts", 0700), 0);
    write_file("é 100%20/main.xml",
               MUJOCO(BODY("<geom size='1'/><include file='parts\\arm.xml'/><geom "
                           "size='5'/>") "<include file='empty.xml'/>"));
    write_file("é 100%20/parts/arm.xml",
               "<mujocoinclude><include file='both.xml'/><geom size='3'/>"
               "<body><include file='hand %s.xml'/></body></mujocoinclude>");
    write_file("é 100%20/both.xml", MUJOCO("<geom size='2'/>"));
    write_file("é 100%20/parts/both.xml", MUJOCO("<geom size='9'/>"));
    write_file("é 100%20/parts/hand %s.xml", MUJOCO("\n<geom size='4'/>"));
    write_file("é 100%20/empty.xml", "<mujoco/>");
    const rigid_description *rigid = read_file(*state, "é 100%20/main.xml");
    const geom_description *geoms = rigid->geoms;
    assert_int_equal(rigid->geom_count, 5);
    const double sizes[] = {*geoms[0].size, *geoms[1].size, *geoms[2].size, *geoms[3].size,
                            *geoms[4].size};
    assert_values(sizes, 1, 2, 3, 5, 4);
    assert_string_equal(geoms[4].origin.file, "é 100%20/parts/hand %s.xml");
    assert_int_equal(geoms[4].origin.line, 2);
}

static void bad_includes_say_where(void **state)
{
    write_file("a.xml", MUJOCO("\n<include file='b.xml'/>"));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_FILE,
                   "a.xml:2: the included file \"b.xml\" cannot be read");
    write_file("b.xml", MUJOCO("\n\n<include file='./a.xml'/>"));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE,
                   "b.xml:3: include cycle: a.xml -> b.xml -> ./a.xml");
    write_file("b.xml", MUJOCO("\n\n\n" WORLD("<geom size='x'/>")));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE, "b.xml:4: geom: size");
    write_file("b.xml", "<mujoco/>");
    write_file("a.xml", MUJOCO("<include file='b.xml'/>\n<include file='b.xml'/>"));
    assert_refused(*state, "a.xml", NO_OPTIONS, PB_ERROR_SCENE,
                   "a.xml:2: \"b.xml\" is already included at a.xml:1");
}

static char *repeat(char *to, const char *part, int count)
{
    for (int i = 0; i < count; i++) to = stpcpy(to, part);
    return to;
}

static void lines_are_counted_however_they_end_and_however_many(void **state)
{
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static char file[150000];
    for (size_t i = 0; i < COUNT(endings); i++) {
        char *end = repeat(stpcpy(file, "<mujoco><worldbody><!--"), endings[i], 35000);
        end = repeat(stpcpy(end, "-->"), endings[i], 35000);
        end = repeat(stpcpy(end, "<geom"), endings[i], 600);
        stpcpy(end, "size='1'/></worldbody></mujoco>");
        write_file("a.xml", file);
        assert_int_equal(read_file(*state, "a.xml")->geoms[0].origin.line, 70001);
    }
}

static const char *chain(const char *open, const char *close, int length)
{
    static char file[100 * XML_DEPTH_LIMIT];
    char *end = repeat(stpcpy(file, "<mujoco><worldbody>"), open, length);
    stpcpy(repeat(end, close, length), "</worldbody></mujoco>");
    return file;
}

static void chains_load_up_to_the_limit(void **state)
{
    static const char link[] = "<body><joint/><geom size='1'/>";
    const int longest = XML_DEPTH_LIMIT - 3;
    const rigid_description *rigid = read_scene(*state, chain(link, "</body>", longest));
    assert_int_equal(rigid->joint_count, longest);
    assert_int_equal(rigid->bodies[longest].parent, longest - 1);
    rigid = read_scene(*state, chain("<frame pos='1 0 0'><site/>", "</frame>", longest));
    assert_values(rigid->sites[longest - 1].pos, longest, 0, 0);
    assert_refused(*state, "a.xml", (pb_load_options){.text = chain(link, "</body>", longest + 1)},
                   PB_ERROR_SCENE, "a.xml:1: elements are nested more than 2000 deep");
}

static void numbers_ignore_the_locale(void **state)
{
    use_decimal_comma(*state);
    const double size = read_scene(*state, NAMED("a"))->geoms[0].size[0];
    (void)setlocale(LC_ALL, "C");
    assert_values(&size, 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(every_encoding_gives_the_same_name),
        READING_TEST(utf16_is_read_in_both_orders_with_or_without_a_mark),
        READING_TEST(names_stay_text),
        READING_TEST(entities_are_never_read),
        READING_TEST(what_is_no_scene_file_is_named),
        READING_TEST(every_truncation_is_malformed),
        READING_TEST(includes_go_anywhere_and_nest),
        READING_TEST(bad_includes_say_where),
        READING_TEST(lines_are_counted_however_they_end_and_however_many),
        READING_TEST(chains_load_up_to_the_limit),
        READING_TEST(numbers_ignore_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
