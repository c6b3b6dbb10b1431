sources += files(
  'bars/bars.c',
  'cloth/cloth.c',
  'cloth/rest.c',
  'cloth/stresses.c',
)
subdir('solid')
