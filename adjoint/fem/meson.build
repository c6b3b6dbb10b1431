sources += files(
  'bars/bars.c',
)
