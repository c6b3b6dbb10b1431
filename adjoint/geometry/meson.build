sources += files(
  'touch.c',
  'touch_plane.c',
  'touch_round.c',
  'touch_solid.c',
)
sources += files('ray.c')
