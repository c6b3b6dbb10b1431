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
