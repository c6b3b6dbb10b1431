sources += files(
  'model.c',
  'solver.c',
  'stability.c',
  'step.c',
  'system.c',
)
