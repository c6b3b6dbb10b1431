sources += files('file.c', 'heights.c', 'mesh_file.c', 'mesh_format.c', 'mesh_mass.c',
  'points.c')
sources += files('numbers.c')
