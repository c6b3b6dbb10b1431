sources += files(
  'constants.c',
  'gather.c',
  'law.c',
  'material.c',
  'nodes.c',
  
  'scatter.c',
  'solver.c',
)
