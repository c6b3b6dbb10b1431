test('writers', executable('test_writers', 'test_writers.c', dependencies: test_deps))
