sources += files(
  'coupling.c',
  'jacobian.c',
  'rollout.c',
  'schedule.c',
)
