core_tests += files('test_law.c')
