core_tests += files('test_sensors.c')
core_tests += files('test_instruments.c', 'test_pad_kernels.c')
