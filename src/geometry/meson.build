sources += files('shape.c')
