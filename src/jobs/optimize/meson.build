sources += files('../lbfgs.c')
