sources += files(
  'bars/bars.c',
)
subdir('solid')
