core_tests += files(
  'outcome.c',
  'scenes.c',
  'test_closed_forms.c',
  'test_constraint_adjoints.c',
  'test_constraint_laws.c',
  'test_geoms.c',
  'test_laws.c',
  'test_smooth_adjoints.c',
  'trial.c',
)
