core_tests += files(
  'element_checks.c',
  'specimen.c',
  'test_bars.c',
  'test_cloth.c',
  'test_cloth_steps.c',
  'test_contact.c',
  'test_steps.c',
)
subdir('solid')
