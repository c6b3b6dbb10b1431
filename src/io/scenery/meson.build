sources += files('clouds.c', 'parameters.c', 'rods.c', 'scenery.c', 'surfaces.c', 'triangles.c')
