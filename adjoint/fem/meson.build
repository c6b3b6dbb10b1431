sources += files(
  'bars/bars.c',
  'cloth/cloth.c',
  'cloth/rest.c',
  'cloth/stresses.c',
  'contact.c',
  'newton.c',
  'outputs.c',
  'solver.c',
)
subdir('solid')
