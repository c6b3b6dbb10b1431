core_tests += files(
)
subdir('solid')
