sources += files(
  'arena.c',
  'arena_contents.c',
  'declare.c',
  'error.c',
  'field.c',
  'memory.c',
  'parallel.c',
  'report.c',
  'sort.c',
  'threads.c',
)
