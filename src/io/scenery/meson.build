sources += files('clouds.c', 'parameters.c', 'rods.c', 'scenery.c', 'surfaces.c', 'tools.c')
sources += files('triangles.c')
