// The sensors with fields of their own, each alone, against differences in every entry.
#include "tests/engine/repeats.h"
#include "tests/engine/scene_check.h"
#include "tests/support/testing.h"

#define SCENE(option, world, rest)                                                                 \
    "<pullback version='1'><option gravity='0 0 0' " option "/>"                                   \
    "<asset><mesh name='wedge' vertex='-.02 -.02 -.01 .02 -.02 -.01 .02 .02 -.01 -.02 .02 -.01 0 " \
    ".003 .015'/>"                                                                                 \
    "<hfield name='hill' nrow='2' ncol='2' size='.5 .5 .02 .1' elevation='0 .4 1 .3'/></asset>"    \
    "<worldbody>" world "</worldbody>" rest "</pullback>"

#define GRID(name, cells)                                                                    \
    "<temperature name='" name "' body='" name "' cells='" cells "' temperature='60' "       \
    "conductivity='3' capacity='2e3' emissivity='.7' convection='30' heat_generation='900' " \
    "lag='.004'/>"

// A grid lies on a lumped slab, under another grid and a ball, and the slab on a floor that is
// held.
static const char HEAT[] =
    SCENE("substeps='4'",
          "<geom type='plane' size='1 1 1' margin='.001'/>"
          "<body name='slab' pos='0 0 .009'><joint type='slide' axis='0 .1 1'/><geom type='box' "
          "size='.05 .04 .01'/></body>"
          "<body name='skin' pos='.003 .002 .028' euler='.3 .2 20'><joint type='slide' axis='1 0 "
          ".2'/><joint axis='.1 0 1'/>"
          "<geom type='box' size='.02 .015 .01'/></body>"
          "<body name='tip' pos='.006 .001 .0425' euler='0 89 10'><joint axis='0 1 .2'/><geom "
          "type='capsule' size='.005 .006'/></body>"
          "<body name='ball' pos='-.009 -.005 .041'><geom size='.004'/></body>",
          "<thermal conductivity='2' ambient='15'><link body='slab' lumped='true' temperature='5' "
          "conductivity='9'/>"
          "<link body='ball' temperature='90'/></thermal>"
          "<sensor>" GRID("skin", "3 2 2")
              GRID("tip", "1 2 2") "</sensor><set entries='tip.temperature' value='0 10 20 30'/>");

#define PRESSER(geom)                                                                      \
    "<body name='tool' pos='.001 .002 .019' euler='5 8 20'><freejoint/><geom contype='2' " \
    "conaffinity='0' " geom "/></body>"
#define GEL(geom)                                                                              \
    "<body pos='0 0 -.005'><joint axis='1 1 1'/><geom name='gel' conaffinity='0' " geom "/></" \
    "body>"
#define FLAT GEL("type='box' size='.03 .02 .01'")
#define PAD(markers)                                                                          \
    "<sensor><pad name='pad' geom='gel' lambda_d='9e3' lambda_s='5e3' normal_exponent='1.6' " \
    "compressibility='.4' " markers "><track body='tool' samples='24'/></pad></sensor>"       \
    "<set entries='qvel' value='1 .1 -.2 -.1 3 1 2'/>"
#define PAD_FIELDS                                                                          \
    "qpos qvel geom_pos geom_quat geom_size pad.dilate_scale pad.shear_scale pad.lambda_d " \
    "pad.lambda_s pad.normal_exponent pad.compressibility "

static const char GRID_PAD[] =
    SCENE("substeps='4'", FLAT PRESSER("type='capsule' size='.015 .005'"),
          PAD("markers='5 3' thickness='.008'"));

static const char RAYS[] = SCENE(
    "substeps='4'",
    "<geom type='hfield' hfield='hill' pos='0 0 -.3'/>"
    "<geom type='mesh' mesh='wedge' pos='0 0 -.08'/>"
    "<body pos='-.06 -.03 -.15'><joint axis='1 2 3'/><geom type='ellipsoid' size='.05 .07 .04' "
    "pos='.01 0 0'/></body>"
    "<body euler='3 -4 10'><freejoint/><geom size='.01'/><site name='eye' pos='.001 0 0'/></body>",
    "<ghost name='goal'><body pos='.06 -.05 -.14'><joint axis='0 1 1'/><geom type='box' size='.04 "
    ".05 .03'/></body></ghost>"
    "<sensor><depth name='camera' site='eye' resolution='4 3' fovy='70' range='.02 .39' "
    "ghosts='goal'/>"
    "<lidar name='lidar' site='eye' directions='.05 .04 -1 0 0 1'/><lidar name='rake' site='eye' "
    "rays='2 1' size='.1 .1'/></sensor>");

static const char SIGNALS[] = SCENE(
    "substeps='4'",
    "<body><joint name='swing' axis='0 1 0' stiffness='300' springref='20'/><geom size='.1' "
    "pos='.2 0 0'/><site name='imu' pos='.3 0 0'/></body>",
    "<actuator><motor joint='swing'/></actuator><sensor><accelerometer name='feel' "
    "site='imu'/></sensor>"
    "<signal name='late' sensor='feel' gain='1.1 .9 2' bias='.3' noise='.2' delay='.0027'/>"
    "<signal name='mixed' entries='qvel,ctrl,site_xpos[imu][2]' delay='.0005' max_delay='.002'/>"
    "<signal name='now' entries='qpos' noise='.1'/>");

static void temperatures_have_their_adjoint(void **state)
{
    (void)state;
    assert_scene_adjoint(
        HEAT, 2,
        "qpos geom_size geom_pos geom_margin skin.temperature skin.reading skin.heat_generation "
        "skin.conductivity skin.capacity skin.emissivity skin.convection skin.lag tip.conductivity "
        "thermal.temperature thermal.conductivity thermal.capacity thermal.ambient "
        "thermal.contact_depth_weight ");
}

static void pads_have_their_adjoint(void **state)
{
    (void)state;
    assert_scene_adjoint(GRID_PAD, 3, PAD_FIELDS "pad.thickness ");
    assert_scene_adjoint(
        SCENE("", FLAT PRESSER("type='cylinder' size='.015 .018'"), PAD("markers='3 4'")), 2,
        PAD_FIELDS);
    assert_scene_adjoint(SCENE("", FLAT PRESSER("type='mesh' mesh='wedge' pos='0 0 -.008'"),
                               PAD("points='0 0 0 .01 0 0 0 .012 0'")),
                         2, PAD_FIELDS "mesh_scale ");
    assert_scene_adjoint(SCENE("", GEL("size='.02'") PRESSER("type='box' size='.012 .015 .01'"),
                               PAD("points='0 0 1 .3 0 1 0 .4 1' thickness='.004'")),
                         2, PAD_FIELDS "pad.thickness ");
}

static void rays_have_their_adjoint(void **state)
{
    (void)state;
    assert_scene_adjoint(
        RAYS, 1,
        "qpos site_pos site_quat geom_pos geom_quat geom_size mesh_scale hfield_data "
        "hfield_size goal.qpos goal.body_pos ");
}

static void signals_have_their_adjoint(void **state)
{
    (void)state;
    assert_scene_adjoint(SIGNALS, 5,
                         "qpos ctrl body_mass site_pos late.gain late.bias late.noise late.delay "
                         "mixed.delay now.noise ");
}

static void histories_survive_recomputation_and_lack_of_memory(void **state)
{
    (void)state;
    const char *const scenes[] = {HEAT, GRID_PAD, RAYS, SIGNALS};
    for (size_t i = 0; i < COUNT(scenes); i++) {
        assert_same_for_every_budget(scenes[i]);
        assert_survives_refused_allocations(scenes[i]);
    }
}

SUITE(sensors, cmocka_unit_test(temperatures_have_their_adjoint),
      cmocka_unit_test(pads_have_their_adjoint), cmocka_unit_test(rays_have_their_adjoint),
      cmocka_unit_test(signals_have_their_adjoint),
      cmocka_unit_test(histories_survive_recomputation_and_lack_of_memory))
