sources += files(
  'audit.c',
  'finish.c',
  'flaws.c',
  'improve.c',
  'pieces.c',
  'stuffing.c',
  'surface.c',
  'working_mesh.c',
)
