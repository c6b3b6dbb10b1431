sources += files(
  'facets.c',
  'model.c',
  'patches.c',
  'points.c',
  'polygon.c',
  'probes.c',
  'rigid.c',
  'search.c',
  'soft.c',
  'source.c',
)
