// Choosing entries by name, and which entries are quaternions.
#include "src/io/entries.h"
#include "tests/support/testing.h"

#define SLIDER(name) "<body><joint name='" name "' type='slide'/><geom size='1'/></body>"

// qpos: ball 0-6, hip 7-10, then one for each slider from 11 on.
static const char scene[] =
    "<mujoco><worldbody><body name='hand' mocap='true'/>"
    "<body name='trunk'><freejoint name='ball'/><geom size='1'/><site name='s'/>"
    " <body name='leg'><joint name='hip' type='ball'/><geom size='1'/></body></body>" SLIDER(
        "knee_l") SLIDER("knee_r") SLIDER("0") SLIDER("a,b[1]") SLIDER("k*")
        SLIDER("knée") "</worldbody>"
                       "<sensor><jointpos joint='0'/><ballquat joint='hip'/><framepos "
                       "objtype='site' objname='s'/>"
                       " <framequat objtype='site' objname='s'/></sensor></mujoco>";

typedef struct {
    pb_model *model;
    arena memory;
} fixture;

static int set_up(void **state)
{
    static fixture shared;
    shared = (fixture){.model = load_scene(scene, "")};
    *state = &shared;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    pb_model_free(f->model);
    arena_free(&f->memory);
    return 0;
}

static entry_list chosen_by(fixture *f, const char *names)
{
    entry_list list;
    assert_ok(entries_select(&f->memory, f->model, names, &list, &error));
    return list;
}

static void each_form_chooses_its_entries(void **state)
{
    const char *const cases[][2] = {
        {"gravity", " gravity 0 1 2"},
        {"body_ipos[trunk]", " body_ipos 6 7 8"},
        {"qpos[knee_*]", " qpos 11 12"},
        {"qpos[*_?]", " qpos 11 12"},
        {"qpos[hip]", " qpos 7 8 9 10"},
        {"qpos[ball.q?]", " qpos 3 4 5 6"},
        {"qpos[1:3]", " qpos 1 2"},
        {"qpos[:2]", " qpos 0 1"},
        {"qpos[15:]", " qpos 15 16"},
        {"qpos[2]", " qpos 2"},
        {"qpos[0]", " qpos 13"},  // a label comes before an index,
        {"qpos[k*]", " qpos 15"}, // and before a pattern
        {"qpos[a,b[1]],qpos[knée]", " qpos 14 16"},
        {"xpos[leg][2]", " xpos 11"},
        {"xpos[2:4][1:]", " xpos 7 8 10 11"},
        {"xpos[hand][*]", " xpos 3 4 5"},
        {" qvel[knee_r] , qpos[knee_l] ", " qvel 10 qpos 11"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const entry_list list = chosen_by(f, cases[i][0]);
        const char *text = "";
        for (const field_entry *e = list.items; e < list.items + list.count; e++) {
            assert_ptr_equal(e->info, pb_model_field_info(f->model, e->field));
            if (e == list.items || e->field != e[-1].field)
                text = arena_format(&f->memory, "%s %s", text, e->info->name);
            text = arena_format(&f->memory, "%s %zu", text, e->index);
        }
        assert_string_equal(text, cases[i][1]);
    }
}

static void a_name_that_chooses_nothing_says_why(void **state)
{
    const char *const cases[][2] = {
        {"qpso", "no field 'qpso' (did you mean \"qpos\"?)"},
        {"", "no field ''"},
        {"qpos,", "no field ''"},
        {"ctrl", "ctrl has no entries"},
        {"qpos[knee_m]", "no entry 'knee_m' (did you mean \"knee_l\"?)"},
        {"qpos[]", "no entry ''"},
        {"qpos[z*]", "no entry 'z*'"},
        {"qpos[17]", "no entry '17'"},
        {"qpos[3:3]", "no entry '3:3'"},
        {"qpos[-1]", "no entry '-1'"},
        {"qpos[18446744073709551615]", "no entry"},
        {"qpos[hip", "']' is missing"},
        {"qpos[hip][0]", "it has 1 axis"},
        {"xpos[leg][3]", "indices from 0 to 2"},
        {"xpos[leg][x]", "indices from 0 to 2"},
        {"qpos[hip] qvel", "with no comma"},
        {NULL, "NULL"},
    };
    fixture *f = *state;
    entry_list list;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(entries_select(&f->memory, f->model, cases[i][0], &list, &error),
                     PB_ERROR_ARGUMENT, cases[i][1]);
}

static void fields_declare_their_quaternions(void **state)
{
    fixture *f = *state;
    for (pb_field field = 0; field < pb_model_field_count(f->model); field++) {
        const pb_field_info *info = pb_model_field_info(f->model, field);
        const bool is_whole = strstr(info->name, "quat"), is_pose = strstr(info->name, "qpos");
        const bool is_sensors = strcmp(info->name, "sensordata") == 0;
        assert_int_equal(info->quaternion_count,
                         is_whole ? info->length / 4 : 2U * (is_pose || is_sensors));
        for (size_t k = 0; k < info->quaternion_count; k++)
            assert_int_equal(info->quaternions[k], is_whole  ? 4 * k
                                                   : is_pose ? 3 + 4 * k
                                                             : 1 + 7 * k);
    }
}

static void only_four_entries_in_order_are_a_quaternion(void **state)
{
    const entry_list qpos = chosen_by(*state, "qpos");
    for (size_t at = 0; at <= qpos.count; at++)
        assert_int_equal(entries_have_quaternion(qpos, at), at == 3 || at == 7);
    assert_true(entries_have_quaternion(chosen_by(*state, "xquat[leg][0],xquat[leg][1:]"), 0));
    const char *const others[] = {"xquat[leg][1:],xquat[leg][0]", "xquat[leg][:3]",
                                  "qpos[3:6],qpos0[6]", "qvel[3:7]"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_false(entries_have_quaternion(chosen_by(*state, others[i]), 0));
}

#define ENTRIES_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

SUITE(entries, ENTRIES_TEST(each_form_chooses_its_entries),
      ENTRIES_TEST(a_name_that_chooses_nothing_says_why),
      ENTRIES_TEST(fields_declare_their_quaternions),
      ENTRIES_TEST(only_four_entries_in_order_are_a_quaternion))
