sources += files(
  'batch.c',
  'constants.c',
  'elements.c',
  'material.c',
  'stresses.c',
)
