core_tests += files('test_arena.c', 'test_parallel.c')
