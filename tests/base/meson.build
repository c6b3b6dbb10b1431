core_tests += files('test_arena.c')
