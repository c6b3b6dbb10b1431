sources += files(
  'arena.c',
  'error.c',
  'field.c',
  'report.c',
  'sort.c',
  'threads.c',
)
