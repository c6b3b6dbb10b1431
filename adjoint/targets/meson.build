sources += files('distance.c')
