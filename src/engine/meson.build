sources += files(
  'arguments.c',
  'batch.c',
  'create.c',
  'model.c',
  'rollout.c',
  'schedule.c',
  'sim.c',
  'tangent.c',
)
