sources += files(
  'solver.c',
  'step.c',
  'system.c',
)
