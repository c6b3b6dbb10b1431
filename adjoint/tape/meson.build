sources += files(
  'binomial.c',
  'budget.c',
  'checkpoints.c',
  'inputs.c',
  'record.c',
  'tape.c',
)
