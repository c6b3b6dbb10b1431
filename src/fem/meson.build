sources += files(
  'properties.c',
  'bars/bars.c',
)
subdir('solid')
