sources += files(
  'batch.c',
  'constants.c',
  'elements.c',
  'hessian.c',
  'law.c',
  'material.c',
  'model.c',
  'polar.c',
  'stability.c',
  'stresses.c',
)
