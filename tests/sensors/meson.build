core_tests += files('test_sensors.c')
