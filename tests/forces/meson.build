core_tests += files('test_kinds.c')
