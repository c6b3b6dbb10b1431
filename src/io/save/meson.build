sources += files('elements.c', 'mirror.c', 'save.c')
