core_tests += files('test_exchange.c', 'test_law.c')
