// What loading says of faulty extensions, and what it takes from an older header's.
#include <math.h>
#include <string.h>

#include "examples/extension/example.h"
#include "tests/support/allocator.h"
#include "tests/support/testing.h"

extern const pb_extension pullback_extension; // that of laws.c

#define PARAMETER(...) ((pb_parameter){sizeof(pb_parameter), .name = __VA_ARGS__})

static const char SCENE[] =
    "<pullback version='1'><force name='f' type='penning'/><mpm name='m' material='yeoh'>"
    "<points pos='0 0 .1'/></mpm></pullback>";

static pb_model *load(const pb_extension *const *all, size_t count, pb_error *error)
{
    const pb_load_options options = {sizeof options, .text = SCENE, .extensions = all,
                                     .extension_count = count};
    return pb_model_load("scene.xml", &options, error);
}

static pb_status load_all(const pb_extension *const *all, size_t count, pb_error *error)
{
    pb_model *model = load(all, count, error);
    pb_model_free(model);
    return model ? PB_OK : error->status;
}

static pb_status load_pair(pb_force force, pb_material material, pb_error *error)
{
    const pb_extension own = {sizeof own, &force, 1, &material, 1};
    return load_all((const pb_extension *[]){&pullback_extension, &own}, 2, error);
}

#define assert_refused(change, part)                                               \
    do {                                                                           \
        pb_force force = penning_force;                                            \
        pb_material material = yeoh_material;                                      \
        change;                                                                    \
        assert_fails(load_pair(force, material, &error), PB_ERROR_ARGUMENT, part); \
    } while (0)

static void faulty_forces_and_materials_are_named(void **state)
{
    (void)state;
    assert_ok(load_pair(penning_force, yeoh_material, &error));
    assert_refused(force.adjoint = NULL, "extension 1: force \"penning\": its `adjoint` is NULL");
    assert_refused(force.acceleration = NULL, "`acceleration` is NULL");
    assert_refused(material.stress = NULL, "material \"yeoh\": its `stress` is NULL");
    assert_refused(material.adjoint = NULL, "`adjoint` is NULL");
    assert_refused(material.energy_adjoint = NULL, "go together");
    assert_refused(force.name = NULL, "force 0: it has no name");
    assert_refused(force.name = "a b", "letters, digits or underscores");
    assert_refused(force.name = "drag", "is taken");
    assert_refused(force.name = "source", "is taken");
    assert_refused(material.name = "linear", "is taken");
    assert_refused(material.name = "corded", "is taken");
    assert_refused(force.size += 8, "this version knows only");
    assert_refused(material.size = 0, "must be its sizeof");
    assert_refused(force.parameters = NULL, "parameter 0: it is NULL");
    assert_refused(force.parameter_count = 17, "16 is the most");
}

static void faulty_parameters_are_named(void **state)
{
    (void)state;
    const struct {
        pb_parameter second;
        const char *part;
    } cases[] = {{PARAMETER("first"), "parameter \"first\": it is there twice"},
                 {PARAMETER("young"), "is taken"},
                 {PARAMETER("size"), "is taken"},
                 {PARAMETER("com"), "m.com is a field already"},
                 {PARAMETER("k", .length = 2), "must be 1 or 3"},
                 {PARAMETER("k", .lower = 1), "lower bound 1 is not below its upper bound 0"},
                 {PARAMETER("k", .upper = NAN), "is not below"},
                 {PARAMETER("k", .lower = 1, .upper = 2), "initial value 0 is not within"},
                 {PARAMETER("k", .initial = {INFINITY}), "initial value inf"},
                 {PARAMETER("k", .length = 3), "it is a direction"},
                 {{.name = "k"}, "parameter 1: its `size` must be its sizeof"}};
    for (size_t c = 0; c < COUNT(cases); c++) {
        const pb_parameter both[] = {PARAMETER("first"), cases[c].second};
        assert_refused((material.parameters = both, material.parameter_count = 2), cases[c].part);
    }
    const pb_parameter gain = PARAMETER("gain");
    assert_refused((force.parameters = &gain, force.parameter_count = 1), "is taken");
}

static void faulty_lists_are_named(void **state)
{
    (void)state;
    const pb_extension newer = {.size = sizeof newer + 8}, empty = {sizeof empty, .force_count = 1};
    assert_fails(load_all(NULL, 1, &error), PB_ERROR_ARGUMENT, "list of extensions is NULL");
    assert_fails(load_all((const pb_extension *[]){NULL}, 1, &error), PB_ERROR_ARGUMENT,
                 "extension 0: it is NULL");
    assert_fails(load_all((const pb_extension *[]){&newer}, 1, &error), PB_ERROR_ARGUMENT,
                 "compile it against the headers");
    assert_fails(load_all((const pb_extension *[]){&empty}, 1, &error), PB_ERROR_ARGUMENT,
                 "force 0: it is NULL");
    assert_fails(load_all(NULL, 0, &error), PB_ERROR_SCENE, "Others come from extensions");
}

static void a_shorter_struct_lacks_its_last_members(void **state)
{
    (void)state;
    pb_material older = yeoh_material;
    older.size = offsetof(pb_material, energy);
    older.energy = NULL; // were `energy_adjoint` read, this would be refused
    assert_ok(load_pair(penning_force, older, &error));
}

static void unpacking_takes_the_extensions(void **state)
{
    (void)state;
    const pb_extension own = {sizeof own, &penning_force, 1, &yeoh_material, 1}, *all[] = {&own};
    pb_error error;
    size_t length;
    pb_model *model = load(all, 1, NULL);
    void *bytes = pb_model_pack(model, &length, NULL);
    assert_null(pb_model_unpack(bytes, length, NULL, 0, &error));
    assert_non_null(strstr(error.message, "\"yeoh\""));
    pb_model *copy = pb_model_unpack(bytes, length, all, 1, NULL);
    assert_non_null(copy);
    assert_true(pb_model_field(copy, "m.upturn", NULL) >= 0);
    pb_pack_free(bytes);
    pb_model_free(copy);
    pb_model_free(model);
}

static void a_refused_allocation_is_an_error(void **state)
{
    (void)state;
    for (long count = 0;; count++) {
        pb_error error;
        allocator_refuse_after(count);
        const pb_status status = load_pair(penning_force, yeoh_material, &error);
        const bool has_refused = allocator_has_refused();
        allocator_refuse_after(-1);
        assert_int_equal(status, has_refused ? PB_ERROR_MEMORY : PB_OK);
        if (!has_refused) return;
    }
}

SUITE(extension, cmocka_unit_test(faulty_forces_and_materials_are_named),
      cmocka_unit_test(faulty_parameters_are_named), cmocka_unit_test(faulty_lists_are_named),
      cmocka_unit_test(a_shorter_struct_lacks_its_last_members),
      cmocka_unit_test(unpacking_takes_the_extensions),
      cmocka_unit_test(a_refused_allocation_is_an_error))
