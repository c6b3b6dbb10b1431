core_tests += files('test_calls.c', 'test_schedules.c')
