test_laws = files('laws.c')
core_tests += [files('test_adjoints.c', 'test_catalogue.c'), test_laws, example_laws]
