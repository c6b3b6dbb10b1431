core_tests += files(
  'specimen.c',
  'test_derivatives.c',
  'test_laws.c',
)
