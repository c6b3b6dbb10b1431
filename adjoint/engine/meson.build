sources += files(
  'jacobian.c',
  'rollout.c',
  'schedule.c',
)
