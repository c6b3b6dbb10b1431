sources += files(
  'batch.c',
  'constants.c',
  'elements.c',
  'law.c',
  'material.c',
  'stresses.c',
)
