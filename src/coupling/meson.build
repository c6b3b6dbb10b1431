sources += files(
  'advance.c',
  'bonds.c',
  'drift.c',
  'exchange.c',
  'faces.c',
  'fields.c',
  'impulses.c',
  'instant.c',
  'link_blocks.c',
  'link_motions.c',
  'link_problem.c',
  'links.c',
  'model.c',
  'obstacles.c',
  'quartets.c',
  'search.c',
  'solver.c',
  'support.c',
)

foreach part : ['pairs', 'attachments', 'hybrid', 'sap', 'ipc']
  subdir(part)
endforeach
subdir('joint')
