sources += files(
  'constants.c',
  'gather.c',
  'material.c',
  'nodes.c',
  'outputs.c',
  'scatter.c',
  'solver.c',
  'transfer.c',
)
