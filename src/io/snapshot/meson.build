sources += files('format.c', 'load.c', 'save.c')
