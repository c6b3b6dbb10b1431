// Runs a scene of deformable bodies forward and backward in several ways, which must all give the
// same bits. The loss is on every NAME.com and NAME.com_vel, and on the readings of sensors.
#ifndef TESTS_ENGINE_REPEATS_H
#define TESTS_ENGINE_REPEATS_H

// A second run must also allocate nothing.
void assert_same_for_every_budget(const char *scene);

void assert_same_for_every_thread_count(const char *scene);

// Each allocation in turn is refused once, and nothing may leak.
void assert_survives_refused_allocations(const char *scene);

#endif
