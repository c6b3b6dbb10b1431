sources += files(
  'convex.c',
  'hull.c',
  'shape.c',
  'sweep.c',
  'touch.c',
  'touch_plane.c',
  'touch_round.c',
  'touch_solid.c',
)
sources += files('ray.c')
