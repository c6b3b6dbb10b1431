core_tests += files('test_matrices.c', 'test_quadratics.c', 'test_rotations.c', 'test_svd.c')
