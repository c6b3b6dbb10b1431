core_tests += files(
  'recipes.c',
  'test_derivatives.c',
  'test_laws.c',
)
