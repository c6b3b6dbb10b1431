core_tests += files(
  'specimen.c',
  'test_derivatives.c',
)
