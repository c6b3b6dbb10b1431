core_tests += files(
  'element_rig.c',
  'test_bars.c',
  'test_cloth.c',
)
subdir('solid')
