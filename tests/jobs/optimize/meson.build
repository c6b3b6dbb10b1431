test('optimize', executable('test_optimize', 'test_lbfgs.c', dependencies: support_deps))
