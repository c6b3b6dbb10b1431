core_tests += files(
  'test_balance.c',
)
