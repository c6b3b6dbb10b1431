sources += files(
  'cloud_density.c',
  'cloud_gap.c',
  'distance.c',
  'embedding.c',
  'ray.c',
  'triangle.c',
)
subdir('contact')
