sources += files(
  'element.c',
  'load.c',
  'outputs.c',
  'solver.c',
  'step.c',
  'system.c',
)
