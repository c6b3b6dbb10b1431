core_tests += files('test_distances.c')
