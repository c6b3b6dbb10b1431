sources += files(
  'properties.c',
  'bars/bars.c',
  'cloth/cloth.c',
  'cloth/hessian.c',
  'cloth/layout.c',
  'cloth/rest.c',
  'cloth/stresses.c',
)
subdir('solid')
