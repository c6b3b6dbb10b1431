sources += files('solver.c')
