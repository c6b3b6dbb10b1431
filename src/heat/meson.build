sources += files(
  'checks.c',
  'element.c',
  'load.c',
  'locate.c',
  'mesh.c',
  'model.c',
  'outputs.c',
  'properties.c',
  'sample.c',
  'solver.c',
  'step.c',
  'system.c',
)
