sources += files('properties.c')
