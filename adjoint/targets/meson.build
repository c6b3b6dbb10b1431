sources += files('distance.c', 'solver.c')
