sources += files('parameters.c', 'rods.c', 'scenery.c', 'surfaces.c')
