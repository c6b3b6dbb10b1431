core_tests += files('batch_run.c', 'run.c', 'test_jacobians.c', 'test_memory.c', 'test_same_bits.c')
