test('ladder', executable('test_ladder', 'test_ladder.c', dependencies: test_deps))
