sources += files(
  'collide.c',
  'convex.c',
  'feature.c',
  'touch.c',
  'touch_plane.c',
  'touch_round.c',
  'touch_solid.c',
  'touch_terrain.c',
)
sources += files('ray.c')
sources += files('distance.c', 'triangle.c')
sources += files('cloud_density.c', 'cloud_gap.c')
sources += files('embedding.c')
