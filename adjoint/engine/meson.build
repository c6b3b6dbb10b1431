sources += files(
  'rollout.c',
  'schedule.c',
)
