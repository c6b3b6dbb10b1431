test('optimize', executable('test_optimize', 'test_lbfgs.c', 'test_optimize.c',
  dependencies: support_deps,
))
