sources += files(
  'audit.c',
  'finish.c',
  'flaws.c',
  'improve.c',
  'stuffing.c',
  'surface.c',
  'working_mesh.c',
)
