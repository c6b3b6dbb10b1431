sources += files(
  'bins.c',
  'constants.c',
  'cut.c',
  'frame.c',
  'gather.c',
  'grid.c',
  'law.c',
  'material.c',
  'model.c',
  'nodes.c',
  
  'properties.c',
  'scatter.c',
  'solver.c',
  'stability.c',
  'transfer.c',
)
