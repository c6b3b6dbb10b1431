sources += files(
  'batch.c',
  'constants.c',
  'elements.c',
  'hessian.c',
  'material.c',
  'model.c',
  'polar.c',
  'stability.c',
  'stresses.c',
)
