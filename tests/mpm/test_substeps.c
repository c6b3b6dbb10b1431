// Whole substeps: the same bits however they are run, no allocation once warm, and recovery from a
// refused one.
#include "tests/engine/repeats.h"
#include "tests/support/testing.h"

// Bodies that meet each other, the floor and a blade, with a pin and an emitter.
static const char MIXTURE[] =
    "<pullback version='1'><option timestep='0.002' substeps='2'/>"
    "<domain cell='0.02' friction='0.3'/>"
    "<mpm name='a' material='muscle' young='5e3' per_particle='density fibre' vel='0.3 0 -0.4' "
    "viscosity='1' sampling='random'>"
    "<shape type='box' size='0.03 0.02 0.02' pos='0 0 0.022'/><pin particles='0'/></mpm>"
    "<mpm name='b' material='sand' young='8e3' vel='-0.3 0.1 -0.2'><shape size='0.025' pos='0.06 0 "
    "0.03'/></mpm>"
    "<mpm name='c' material='liquid' bulk='5e3'><emitter size='0.015' pos='0.03 0 0.07' speed='2' "
    "start='0.003' duration='0.02'/></mpm>"
    "<tool name='knife' type='box' size='0.001 0.05 0.03' pos='0.063 0 0.07' vel='0 0 -0.5' "
    "cuts='true'/></pullback>";

// Enough particles for three threads, in several chunks and many blocks.
static const char CROWD[] =
    "<pullback version='1'><option timestep='0.002' substeps='2'/><domain cell='0.02' "
    "friction='0.3'/>"
    "<mpm name='a' material='muscle' young='5e3' vel='0.3 0 -0.4' angvel='1 2 3' sampling='random'>"
    "<shape type='box' size='0.12 0.12 0.05' pos='0 0 0.051'/></mpm></pullback>";

static void every_budget_gives_the_same_bits(void **state)
{
    (void)state;
    assert_same_for_every_budget(MIXTURE);
}

static void every_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    assert_same_for_every_thread_count(CROWD);
}

static void each_refused_allocation_is_survived(void **state)
{
    (void)state;
    assert_survives_refused_allocations(MIXTURE);
}

SUITE(mpm, cmocka_unit_test(every_budget_gives_the_same_bits),
      cmocka_unit_test(every_thread_count_gives_the_same_bits),
      cmocka_unit_test(each_refused_allocation_is_survived))
