sources += files(
  'properties.c',
)
