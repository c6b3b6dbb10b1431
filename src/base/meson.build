sources += files(
  'arena.c',
  'error.c',
  'field.c',
  'parallel.c',
  'report.c',
  'sort.c',
  'threads.c',
)
