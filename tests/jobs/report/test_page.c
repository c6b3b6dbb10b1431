// What a page does with odd text, odd numbers, too much data and too little memory.
#include <math.h>
#include <string.h>

#include "src/jobs/report/page.h"
#include "tests/support/allocator.h"
#include "tests/support/testing.h"

#define SCENE                                                                             \
    "<mujoco><asset><mesh name='m' vertex='0 0 0 1 0 0 0 1 0 0 0 1'/></asset><worldbody>" \
    "<body><joint name='j'/><geom type='mesh' mesh='m'/><site/></body></worldbody></mujoco>"

// Markup, quotes, U+2028, a character beyond 16 bits, and a byte that is not UTF-8.
#define ODD_TEXT "</script><!--\"\\&\n\xe2\x80\xa8\xf0\x9f\x98\x80\xff"
#define ODD_JSON \
    "\"\\u003c/script\\u003e\\u003c!--\\u0022\\u005c\\u0026\\u000a\\u2028\\ud83d\\ude00\\ufffd\""

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

// Every kind of item, with one text in each of the 23 places that take any.
static page *page_of_everything(const pb_model *model, const char *text)
{
    static const double numbers[] = {0.5, NAN, INFINITY, -1};
    const pb_values qpos = {pb_model_field(model, "qpos", NULL), numbers, 4};
    const pb_motion motion = {.name = text, .row_count = 4, .values = &qpos, .value_count = 1};
    page *p = page_new(text, text, text);
    page_add_figure(p, (page_figure){text, -INFINITY, text, text, text, TONE_BAD});
    page_add_note(p, TONE_GOOD, page_format(p, "%s", text));
    page_add_replay(p, model, &motion, 1);
    page_add_section(p, text, text);
    page_add_choice(p, text);
    page_add_table(p, text, (const char *const[]){text, NULL});
    page_add_text_cell(p, text, TONE_PLAIN);
    page_add_number_cell(p, NAN, TONE_PLAIN);
    page_add_estimates(p, NULL);
    page_add_estimate(p, (page_estimate){text, text, NAN, INFINITY, NAN, text, TONE_WARNING});
    page_add_matrix(p, NULL, (const char *const[]){text, NULL}, numbers, 2);
    page_add_plot(p, (page_plot){text, .y = {.unit = text, .is_log = true}});
    page_add_series(p, (page_series){.count = 4, .x = numbers, .y = numbers});
    page_add_field_plots(p, model, qpos.field, &motion, 1);
    return p;
}

static void text_stays_text_and_numbers_stay_json(void **state)
{
    (void)state;
    pb_model *model = load_scene(SCENE, "");
    page *p = page_of_everything(model, ODD_TEXT);
    const char *html = page_html(p, NULL);
    require(html, "the page is not made");
    assert_int_equal(occurrences(html, ODD_JSON), 22);
    assert_int_equal(occurrences(html, "</script"), 2);
    assert_int_equal(occurrences(html, "<!--"), 0);
    assert_int_equal(occurrences(html, "\"value\":-1e999"), 1);
    assert_int_equal(occurrences(html, "\":nan") + occurrences(html, "\":inf"), 0);
    assert_non_null(strstr(html, "\"refusal\":\"at 0.002 s, qpos"));
    for (const char *c = html; *c; c++) assert_true(*c == '\n' || (*c >= ' ' && *c <= '~'));
    page_free(p);
    pb_model_free(model);
}

static void a_refused_allocation_is_an_error(void **state)
{
    (void)state;
    pb_model *model = load_scene(SCENE, "");
    for (long allowed = 0;; allowed++) {
        pb_error error = {0};
        allocator_refuse_after(allowed);
        page *p = page_of_everything(model, "text");
        const bool is_made = page_html(p, &error), was_refused = allocator_has_refused();
        allocator_refuse_after(-1);
        assert_true(is_made || (was_refused && error.status == PB_ERROR_MEMORY));
        page_free(p);
        if (!was_refused) break;
    }
    pb_model_free(model);
}

static void many_long_trials_make_a_small_file(void **state)
{
    (void)state;
    enum { ROWS = 5000, TRIALS = 40, CHANNELS = 10 };
    static double angles[ROWS];
    for (int k = 0; k < ROWS; k++) angles[k] = sin(k);
    pb_model *model = load_scene(SCENE, "");
    const pb_values qpos = {pb_model_field(model, "qpos", NULL), angles, ROWS};
    const pb_motion motion = {.row_count = ROWS, .interval = 1, .values = &qpos, .value_count = 1};
    page *p = page_new("test", NULL, NULL);
    for (int trial = 0; trial < TRIALS; trial++) {
        page_add_replay(p, model, &motion, 1);
        for (int i = 0; i < CHANNELS; i++) page_add_field_plots(p, model, qpos.field, &motion, 1);
    }
    const char *html = page_html(p, NULL);
    require(html, "the page is not made");
    assert_in_range(strlen(html), 2000000, 9000000); // unthinned, it has 29 MB
    assert_int_equal(occurrences(html, "{\"kind\":\"cast\""), 1);
    assert_int_equal(occurrences(html, "{\"kind\":\"surface\""), 2); // the mesh, and its hull
    page_free(p);
    pb_model_free(model);
}

static void a_very_long_table_is_cut_short(void **state)
{
    (void)state;
    page *p = page_new("test", NULL, NULL);
    for (int rows = 2000; rows <= 100000; rows *= 50) {
        page_add_table(p, NULL, (const char *const[]){"entry", "value", NULL});
        for (int row = 0; row < rows; row++) {
            page_add_text_cell(p, "name", TONE_PLAIN);
            page_add_number_cell(p, row, TONE_PLAIN);
        }
        page_add_estimates(p, NULL);
        for (int row = 0; row < rows; row++) page_add_estimate(p, (page_estimate){.value = row});
    }
    const char *html = page_html(p, NULL);
    require(html, "the page is not made");
    assert_int_equal(occurrences(html, "{\"kind\":\"cell\""), 8000);
    assert_int_equal(occurrences(html, "{\"kind\":\"estimate\""), 4000);
    assert_int_equal(occurrences(html, "the first 2000 rows"), 2);
    page_free(p);
}

static pb_status try_replay(const pb_model *model, pb_motion motion, pb_error *error)
{
    motion.size = sizeof motion;
    const pb_replay_options options = {sizeof options, .motions = &motion, .motion_count = 1};
    pb_replay *replay = pb_replay_new(model, &options, error);
    if (!replay) return error->status;
    assert_non_null(strstr(pb_replay_html(replay), "{\"kind\":\"track\""));
    const pb_status status = pb_replay_save(replay, "no/such/folder.html", error);
    pb_replay_free(replay);
    return status;
}

static void a_replay_checks_its_arguments(void **state)
{
    (void)state;
    pb_model *model = load_scene(SCENE, "");
    const double rows[] = {0, 2, 1};
    pb_values qpos = {pb_model_field(model, "qpos", NULL), rows, 3};
    pb_motion motion = {.row_count = 3, .values = &qpos, .value_count = 1};
    assert_fails(try_replay(model, motion, &error), PB_ERROR_FILE, "no/such/folder.html");
    assert_fails(try_replay(NULL, motion, &error), PB_ERROR_ARGUMENT, "the model is NULL");
    assert_fails(try_replay(model, (pb_motion){0}, &error), PB_ERROR_ARGUMENT, "no rows");
    motion.times = rows;
    assert_fails(try_replay(model, motion, &error), PB_ERROR_ARGUMENT, "time of row 2 is before");
    qpos.length = 2;
    assert_fails(try_replay(model, motion, &error), PB_ERROR_ARGUMENT, "qpos has 2 values");
    qpos.field = -1;
    assert_fails(try_replay(model, motion, &error), PB_ERROR_ARGUMENT, "no field -1");
    assert_null(pb_replay_new(model, NULL, NULL));
    pb_model_free(model);
}

SUITE(page, cmocka_unit_test(text_stays_text_and_numbers_stay_json),
      cmocka_unit_test(a_refused_allocation_is_an_error),
      cmocka_unit_test(many_long_trials_make_a_small_file),
      cmocka_unit_test(a_very_long_table_is_cut_short),
      cmocka_unit_test(a_replay_checks_its_arguments))
