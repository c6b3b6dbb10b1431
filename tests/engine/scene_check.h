// Differences of a whole scene's steps, in every entry of every state, input and parameter.
#ifndef TESTS_ENGINE_SCENE_CHECK_H
#define TESTS_ENGINE_SCENE_CHECK_H

// The loss is on all states and outputs after the steps. Every value is shaken a little first.
// `required` has names with a space after each, of fields whose gradient must not be zero.
void assert_scene_adjoint(const char *scene, int steps, const char *required);

#endif
