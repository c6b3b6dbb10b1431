core_tests += files('bench.c', 'test_accuracy.c', 'test_adjoints.c', 'test_laws.c')
