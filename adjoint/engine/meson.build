sources += files(
  'coupling.c',
  'jacobian.c',
  'observers.c',
  'rollout.c',
  'schedule.c',
)
