sources += files(
  'approach.c',
  'approach_boxes.c',
  'collide.c',
  'convex.c',
  'expand.c',
  'feature.c',
  'hull.c',
  'manifold.c',
  'outline.c',
  'patch.c',
  'polish.c',
  'prism.c',
  'shape.c',
  'simplex.c',
  'sweep.c',
  'touch.c',
  'touch_convex.c',
  'touch_plane.c',
  'touch_round.c',
  'touch_solid.c',
  'touch_terrain.c',
)
sources += files('ray.c')
sources += files(
  'distance.c',
  'distance_ellipsoid.c',
  'distance_terrain.c',
  'median.c',
  'shell.c',
  'solid_mesh.c',
  'triangle.c',
  'triangle_tree.c',
  'winding.c',
)
sources += files('cloud_density.c', 'cloud_gap.c', 'point_tree.c')
sources += files('region.c', 'relax.c', 'sample.c')
sources += files('cell_mesh.c', 'embedding.c')
subdir('meshing')
sources += files('cell_order.c')
sources += files('predicates.c')
sources += files('mesh_survey.c')
subdir('surface')
sources += files('cell_candidates.c', 'cell_list.c', 'neighbours.c')
sources += files('box_tree.c')
sources += files('shape_mesh.c')
subdir('skeleton')
sources += files('surface_sample.c')
